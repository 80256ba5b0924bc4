// A key path changes stored values in place. As in Swift, it copies what it reaches through accessors.
final class Buffer {}
struct Shared {
    var buffer = Buffer()
    mutating func isUnique() -> Bool { isKnownUniquelyReferenced(&buffer) }
}
struct Value {
    var stored = Shared()
    var optional: Shared? = Shared()
    var list = [Shared()]
    var object = Final()
}
final class Final {
    var stored = Shared()
    var pair = (Shared(), Optional(Shared()))
    var observed = Shared() { didSet { print("didSet") } }
    var numbers = [1]
}
class Open { var stored = Shared() }

func report<Root>(_ root: Root, _ paths: WritableKeyPath<Root, Shared>...) where Root: AnyObject {
    var root = root
    for path in paths { print(root[keyPath: path].isUnique()) }
}
report(Final(), \.stored, \.pair.0, \.pair.1!, \.observed)
report(Open(), \.stored)
var value = Value()
for path in [\.stored, \.optional!, \.list[0], \.object.stored] as [WritableKeyPath<Value, Shared>] {
    print(value[keyPath: path].isUnique())
}

struct Failure: Error {}
func extend(_ numbers: inout [Int]) throws {
    numbers.append(2)
    throw Failure()
}
let object = Final(), path = \Final.numbers
try? extend(&object[keyPath: path])
object[keyPath: \.numbers[0]] = 5
print(object.numbers)
