// `async` in requirements, wrappers, static members and generic functions, and in the ways that groups are read.
import Foundation
protocol Repo { associatedtype Model; func all() async throws -> [Model]; static func make() async -> Self; init(seed: Int) async }
struct Ints: Repo { var seed = 0; func all() async -> [Int] { [seed] }; static func make() -> Ints { Ints() }
  init() {}; init(seed: Int) async { self.seed = seed } }
func load<R: Repo>(_: R.Type) async throws -> [R.Model] { try await R.make().all() + R(seed: 4).all() }
struct AnyRepo<M> { let all: () async throws -> [M]; init<R: Repo>(_ r: R) where R.Model == M { all = r.all } }
actor Bus<Event: Sendable> {
    private var subs: [UUID: AsyncStream<Event>.Continuation] = [:]
    func subscribe() -> AsyncStream<Event> {
        let id = UUID()
        return AsyncStream(bufferingPolicy: .bufferingNewest(10)) { c in
            subs[id] = c
            c.onTermination = { [weak self] _ in Task { await self?.remove(id) } }
        }
    }
    private func remove(_ id: UUID) { subs[id] = nil }
    func send(_ e: Event) { for c in subs.values { c.yield(e) } }
    func close() { subs.values.forEach { $0.finish() } }
}
@propertyWrapper struct Logged<T> { var wrappedValue: T { didSet { print("now", wrappedValue) } } }
@MainActor final class VM { @Logged var n = 0; lazy var items = [n]; let id = 3
  nonisolated init() {}
  func go() async { n += 1; async let a = Self.heavy(2); async let b: Int = Self.heavy(id); n = await a + b }
  nonisolated static func heavy(_ x: Int) async -> Int { x * x } }
extension VM: CustomStringConvertible { nonisolated var description: String { "VM\(id)" } }
@MainActor struct Panel { var title = "t"; func show() { print(title) } }
@globalActor final actor DB: GlobalActor { static let shared = DB() }
enum Table { @DB static var rows: [Int] { [1, 2] } }
@DB func count() -> Int { Table.rows.count }
enum Api { case ok; func call() async -> String { "\(self)" }; static subscript(i: Int) -> Int { get async { i } } }
enum Bad: Error { case no }
func typed() async throws(Bad) -> Int { throw .no }
func main() async throws {
    print(try await load(Ints.self), try await AnyRepo(Ints()).all())
    let bus = Bus<String>()
    let s = await bus.subscribe()
    let t = Task { var got = [String](); for await e in s { got.append(e) }; return got }
    await bus.send("a"); await bus.send("b"); await bus.close()
    print(await t.value)
    let vm = VM(); await vm.go(); print(vm, await vm.n, await vm.items)
    await Panel().show()
    print(await count(), await Table.rows, await Api.ok.call(), await Api[3])
    do { _ = try await typed() } catch { print(error) }
    func local<T>(_ x: T) async -> T { await Task.yield(); return x }
    print(await local(1), await local("s"))
    var handlers: [String: @Sendable (Int) async -> Int] = [:]
    handlers["sq"] = { $0 * $0 }
    print(await handlers["sq"]?(4) ?? 0)
    try await withThrowingTaskGroup(of: Void.self) { g in
        g.addTask(priority: .high) { try await Task.sleep(for: .microseconds(10)) }
        try await g.waitForAll()
    }
    let first = await withTaskGroup(of: Int?.self, returning: Int?.self) { g in
        for i in 1...3 { g.addTask { i == 2 ? i : nil } }
        for await case let v? in g { g.cancelAll(); return v }
        return nil
    }
    print(first as Any)
    let r = await withThrowingTaskGroup(of: Int.self) { g -> [String] in
        g.addTask { throw Bad.no }
        var out: [String] = []
        while let r = await g.nextResult() { switch r { case .success(let v): out.append("\(v)"); case .failure(let e): out.append("\(e)") } }
        return out
    }
    print(r)
    let never: Task<Void, Never>? = nil
    await never?.value
    await Task { }.value
    let v = await Task.detached(priority: .userInitiated) { () -> Int in
        var s = 0
        for i in 0..<10 { if Task.isCancelled { break }; s += i }
        return s
    }.value
    print(v, Set([t, t]).count)
    await withCheckedContinuation { c in DispatchQueue.global().asyncAfter(deadline: .now() + 0.001) { c.resume() } }
    let z: Int = try await withCheckedThrowingContinuation { c in c.resume(with: Result<Int, Bad>.success(1)) }
    let y = await withCheckedContinuation { c in c.resume(returning: "y") }
    print(z, y)
    let st = AsyncStream { c in c.yield(1); c.finish() }
    for await i in st { print(i) }
    try await Task.sleep(nanoseconds: 1_000)
    try await Task.sleep(for: .milliseconds(Int.random(in: 1...2)))
    await { print("iife"); await Task.yield() }()
}
try await main()
