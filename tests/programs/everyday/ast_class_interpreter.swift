enum RuntimeError: Error { case undefined(String), type(expected: Any.Type) }
enum Signal: Error { case `return`(Any?), `break` }
class Scope {
    private var vars = [String: Any](); let outer: Scope?
    init(_ outer: Scope? = nil) { self.outer = outer }
    deinit { print("scope", vars.keys.sorted()) }
    subscript(n: String) -> Any? { get { vars[n] ?? outer?[n] } set { if vars[n] == nil, outer?[n] != nil { outer![n] = newValue } else { vars[n] = newValue } } }
}
protocol Node { @discardableResult func run(_ s: Scope) throws -> Any? }
extension Node { func get<T>(_ s: Scope) throws -> T { guard let v = try run(s) as? T else { throw RuntimeError.type(expected: T.self) }; return v } }
extension Int: Node { func run(_: Scope) -> Any? { self } }
extension String: Node { func run(_ s: Scope) throws -> Any? { if let v = s[self] { return v }; throw RuntimeError.undefined(self) } }
struct Bin<R>: Node { let l: Node, op: (Int, Int) -> R, r: Node; func run(_ s: Scope) throws -> Any? { try op(l.get(s), r.get(s)) } }
struct Set_: Node { let n: String, v: Node; func run(_ s: Scope) throws -> Any? { s[n] = try v.run(s); return nil } }
struct While: Node { let c: Node; let body: [Node]
    func run(_ s: Scope) throws -> Any? { while try c.get(s) { let inner = Scope(s); for n in body { try n.run(inner) } }; return nil } }
struct Return: Node { let v: Node; func run(_ s: Scope) throws -> Any? { throw Signal.return(try v.run(s)) } }
func exec(_ p: Node...) { let s = Scope(); do { try p.forEach { try $0.run(s) } } catch Signal.return(let v?) { print("=", v) } catch { print(error) } }
exec(Set_(n: "i", v: 1), While(c: Bin(l: "i", op: <, r: 5), body: [Set_(n: "t", v: Bin(l: "i", op: *, r: 3)), Set_(n: "i", v: "t")]), Return(v: "i"))
exec(While(c: 1, body: []))
exec("nope")
