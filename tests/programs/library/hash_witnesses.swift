// A `hash(into:)` from a protocol extension is used in place of a synthesised one, as the scalars' is.
protocol Keyed: Hashable { var key: Int { get } }
extension Keyed {
    func hash(into hasher: inout Hasher) {
        print("hashing", key)
        hasher.combine(key)
    }
}
struct Row: Keyed { let key: Int }

_ = Row(key: 7).hashValue
print(Set((0..<100).map { $0.hashValue }).count)
print(Set((0..<100).map { Double($0).hashValue }).count)
print(Set((0..<100).map { UInt8($0).hashValue }).count)
