// A declaration that is unavailable never wins, whatever it would otherwise rank.
struct Meter {
    @available(*, unavailable, message: "use the generic one, introduced: 7") func read(_ value: Int) { print("int") }
    func read<T>(_ value: T) { print("generic") }

    @available(swift, obsoleted: 4.2) func mode(_ value: Int) { print("old") }
    func mode(_ value: Any) { print("new") }

    @available(iOS, unavailable) @available(macOS 99, *) @available(swift 5) func everywhere() { print("linux") }
}

Meter().mode(1)
Meter().everywhere()
Meter().read("text")
