// A trap releases nothing: not the variables of its own function, nor those of a caller that it was inlined into.
final class Guard { let name: String; init(_ name: String) { self.name = name }; deinit { print(name, "is gone") } }
@inline(never) func make(_ name: String) -> Guard? { Guard(name) }
@inline(__always) func check(_ holds: Bool) { if !holds { print("stopping"); fatalError("stop") } }
@inline(never) func work(_ holds: Bool) {
    do { var inner = make("inner"); print(inner!.name); if holds { inner = nil } }
    var outer = make("outer")
    let other = make("other")
    print(outer!.name, other!.name)
    check(holds)
    outer = nil
}
work(true)
work(CommandLine.arguments.isEmpty)
