// `print` writes each part before it asks the next for its description.
struct Loud: CustomStringConvertible {
    let name: String
    var description: String {
        print("describing", name)
        return name
    }
}
struct Both { let first = Loud(name: "a"), second = (Loud(name: "b"), 1) }
enum Wrapped { case value(Loud) }

print(Both(), Wrapped.value(Loud(name: "c")))
print(Both() as Any, [Loud(name: "d")])
print("\(Both())")
