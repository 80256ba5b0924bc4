// Which level of a deeper optional a nil lands on, when its wrapped type is converted too.
class Base {}
final class Derived: Base { deinit { print("derived goes") } }
struct User {
    var nick: String?
    var age = 1
}

let nobody: User? = nil, somebody: User? = User(), noText: String? = nil
var fields: [String: Any?] = ["a": 1, "b": 2, "c": 3, "d": 4]
fields["a"] = nobody?.nick
fields["b"] = somebody?.nick
fields["c"] = nobody?.age
fields["d"] = noText
fields["e"] = somebody?.age
fields["f"] = noText as Any?
fields["g"] = Optional<Any>.none
print(fields.keys.sorted())

var numbers: [String: Int?] = [:]
numbers["typed"] = Int?.none
numbers["dotted"] = .none
numbers["inferred"] = Optional.none
numbers["cast"] = nobody?.age as Int?
numbers["cast deeper"] = nobody?.age as Int??
print(numbers.keys.sorted())

func show(_ value: Base??) { print(value as Any) }
func showDeeper(_ value: Any???) { print(value as Any) }
for count in 0...2 {
    let last = [nil, Derived()].prefix(count).last
    show(last)
    showDeeper(last)
}
let missing: Derived? = nil
show(missing)
