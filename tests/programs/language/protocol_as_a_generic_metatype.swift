// Where `T` is `any Named`, a `T.Type` is the protocol itself, and not one of the types that conform to it.
protocol Named { static var kind: String { get } }
struct Pet: Named { static var kind: String { "pet" } }
struct Stone {}

@inline(never) func describe<T>(_ types: [T.Type]) { for type in types { print(type, type is any Named.Type) } }
@inline(never) func kinds(_ types: [Any.Type]) { for type in types { print((type as? any Named.Type)?.kind ?? "none") } }
func root<Root, Value>(of path: KeyPath<Root, Value>) -> Any.Type { type(of: path).rootType }

let conforming: [any Named.Type] = [Pet.self]
for type in conforming { print(type, type.kind) }
describe([(any Named).self])
kinds([Pet.self, (any Named).self, Stone.self, root(of: \(any Named).self)])
