protocol Logger: AnyObject { func log(_ m: @autoclosure () -> String) }
class Console: Logger { var on = true; func log(_ m: @autoclosure () -> String) { if on { print("[log]", m()) } }; deinit { print("console gone") } }
struct Repo { let logger: Logger; func load() { logger.log("loading") } }
final class Container {
    enum Scope { case transient, shared }
    private var factories: [ObjectIdentifier: (Scope, (Container) -> Any)] = [:]
    private var cache: [String: Any] = [:]
    func register<T>(_ type: T.Type = T.self, scope: Scope = .transient, _ f: @escaping (Container) -> T) { factories[ObjectIdentifier(type)] = (scope, f) }
    func resolve<T>(_ type: T.Type = T.self) -> T? {
        let key = String(describing: type)
        if let hit = cache[key] as? T { return hit }
        guard let (scope, make) = factories[ObjectIdentifier(type)] else { print("no \(key)"); return nil }
        let made = make(self)
        if scope == .shared { cache[key] = made }
        return made as? T
    }
}
do {
    let c = Container()
    c.register(Logger.self, scope: .shared) { _ in Console() }
    c.register { Repo(logger: $0.resolve()!) }
    let repo: Repo? = c.resolve()
    repo?.load()
    print(repo?.logger === c.resolve(Logger.self), c.resolve([Int].self) as Any)
}
print("done")
