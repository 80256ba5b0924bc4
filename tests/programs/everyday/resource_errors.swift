class Resource { let n: String; init(_ n: String) { self.n = n; print("+", n) }; deinit { print("-", n) } }
struct Failure: Error { let step: Int; let context: Resource }
func acquire(_ n: String, fail: Bool = false) throws -> Resource { if fail { throw Failure(step: n.count, context: Resource("ctx")) }; return Resource(n) }
class Session {
    let socket: Resource, file: Resource
    init(failAt: Int) throws {
        socket = try acquire("socket", fail: failAt == 0)
        file = try acquire("file", fail: failAt == 1)
        if failAt == 2 { _ = try acquire("handshake", fail: true) }
    }
    convenience init?(quietly n: Int) { try? self.init(failAt: n) }
    deinit { print("session closed") }
}
struct Config { var r: Resource; var port: Int { get throws { throw Failure(step: 9, context: r) } } }
for n in 0...3 {
    do { defer { print("attempt", n) }; let s = try Session(failAt: n); print("using", s.file.n) }
    catch let f as Failure where f.step > 4 { print("long step", f.step) }
    catch is Failure { print("short step") }
}
print(Session(quietly: 1) == nil)
print((try? Config(r: Resource("cfg")).port) ?? 80)
print((try? ["a", "bb", "c"].map { try acquire($0, fail: $0 == "c") })?.count as Any)
