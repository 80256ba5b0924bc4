// Actors with generics, protocols, initialisers, subscripts, `isolated` parameters and `nonisolated` members.
protocol Store: Actor {
    associatedtype Value
    var count: Int { get }
    func put(_ value: Value, for key: String)
}

extension Store {
    func putAll(_ values: [String: Value]) { values.forEach { put($1, for: $0) } }
}

actor Cache<Value>: Store, CustomStringConvertible, Hashable {
    nonisolated let name: String
    private var values: [String: Value] = [:]
    var count: Int { values.count }
    lazy var label = "cache " + name

    init(name: String) { self.name = name }
    init(name: String, values: [String: Value]) async {
        self.name = name
        self.values = values
        await Task.yield()
        touch()
    }
    init() { self.init(name: "unnamed") }

    private func touch() { print("touched", name, count) }
    subscript(key: String) -> Value? { values[key] }
    func put(_ value: Value, for key: String) { values[key] = value }
    nonisolated var description: String { "Cache(\(name))" }
    static func == (a: Cache, b: Cache) -> Bool { a.name == b.name }
    nonisolated func hash(into hasher: inout Hasher) { hasher.combine(name) }
    deinit { print("deinit", name, values.count) }
}

enum BankError: Error { case insufficient(needed: Int) }

actor Account {
    let id: Int
    private(set) var balance: Int
    var history: [(kind: String, amount: Int)] = []
    static let fee = 1

    init(id: Int, balance: Int) {
        self.id = id
        self.balance = balance
    }
    func deposit(_ amount: Int) {
        balance += amount
        history.append(("deposit", amount))
    }
    func transfer(_ amount: Int, to other: Account) async throws {
        guard amount <= balance else { throw BankError.insufficient(needed: amount - balance) }
        balance -= amount + Self.fee
        await other.deposit(amount)
    }
    func later() -> Task<Int, Never> {
        Task {
            deposit(5)
            return balance
        }
    }
}

func size(of store: any Store) async -> Int { await store.count }

func bonus(for account: isolated Account, _ amount: Int) -> Int {
    account.deposit(amount)
    return account.balance
}

@main struct Main {
    static let cache = Cache<Int>(name: "shared")

    static func main() async throws {
        await cache.putAll(["a": 1, "b": 2])
        print(cache, await cache["a"] as Any, await cache.label, await size(of: cache))
        let copy = await Cache(name: "copy", values: ["z": 26])
        print(copy.name, await copy.count, Set([cache, copy, cache]).count)
        let (a, b) = (Account(id: 1, balance: 100), Account(id: 2, balance: 0))
        try await a.transfer(30, to: b)
        do { try await a.transfer(500, to: b) } catch BankError.insufficient(let needed) { print("needs", needed) }
        await withTaskGroup(of: Void.self) { group in
            for _ in 0..<1000 { group.addTask { await b.deposit(1) } }
        }
        print(await a.balance, await b.balance, await b.history.count, await b.history.first?.kind ?? "")
        print(await bonus(for: a, 1), await a.later().value)
        let maybe: Account? = b
        print(await maybe?.balance ?? 0, maybe?.id ?? 0, type(of: a))
        // How soon after its last call an actor dies is unspecified, so this one never does.
        _ = Unmanaged.passRetained(copy)
    }
}
