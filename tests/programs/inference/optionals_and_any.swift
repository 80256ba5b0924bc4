// Where an optional or Any is wanted, the types are the ones that swiftc picks, surprising or not.
let flat: Int? = nil
let deep: Int?? = .some(.some(3))
func two<T>(_ a: T, _ b: T?) { print(T.self, b as Any) }
func rev<T>(_ b: T?, _ a: T) { print(T.self, b as Any) }
func io<T>(_ a: inout T, _ b: T?) { print(T.self, b as Any) }
func arr<T>(_ a: [T], _ b: T?) { print(T.self, b as Any) }
struct Box<T> { var v: T; func put(_ b: T?) { print(T.self, b as Any) } }
var v: Int? = 1
two(flat, flat); rev(flat, flat); io(&v, flat); arr([flat], flat); Box(v: flat).put(flat)
let bx = Box(v: flat); bx.put(flat)
print((flat ?? deep) as Any)
class O { var next: O? ; var name = "n" }
let a = O(), b = O()
func test(_ o: O) -> Bool { o === a }
print([a, b].compactMap { test($0) ? $0 : nil }.count)
let os = [a, b]
print(os.compactMap { test($0) ? $0 : nil }.count)
print([1, 2].compactMap { $0 > 1 ? $0 : nil })
let user: O? = a
print(user?.name.first ?? "?")
let d: Double? = 2
let n: Double? = nil
print(n ?? 0, "\(n ?? 0)", d == nil ? 2.5 : 1, d == nil ? d! : 1)
func id<T>(_ x: T) -> T { print(T.self); return x }
let q: Int? = id(1)
print(id(1), id(2.5))
print([1, 2.5].first!, [1.5, 2].max() ?? 0, max(1, 2.5))
print(Array(sequence(first: user) { $0?.next }).count)
let e: [Double] = []
print(e.first ?? 0, e.max() ?? 1, (e.first ?? 0) + 1, e.reduce(0, +), ["a": 1.5]["b", default: 0])
let w = [1, 2].map { $0 > 1 ? 2.5 : 1 }
print(w)
func norm<T: Numeric>(_ x: [T]) -> T.Magnitude { x[0].magnitude }
print(norm([1.5, -2]))
print([flat].compactMap { $0 }, [flat].map { $0 ?? 0 }, [[1], []].flatMap { $0 }, [flat].flatMap { $0 })
