// The shapes in which apps use tasks: a cache of tasks in flight, retries, a view model, and wrapped callbacks.
import Foundation

enum NetworkError: Error, Equatable { case offline, status(Int) }

extension Task where Success == Never, Failure == Never {
    static func sleep(seconds: Double) async throws { try await Task.sleep(nanoseconds: UInt64(seconds * 1_000_000_000)) }
}

extension Task where Failure == Error {
    @discardableResult
    static func retrying(times: Int = 3, operation: @Sendable @escaping () async throws -> Success) -> Task {
        Task {
            for _ in 1..<times {
                do { return try await operation() } catch { try await Task<Never, Never>.sleep(seconds: 0.001) }
            }
            try Task<Never, Never>.checkCancellation()
            return try await operation()
        }
    }
}

extension Result where Failure == Error {
    init(awaiting body: () async throws -> Success) async {
        do { self = .success(try await body()) } catch { self = .failure(error) }
    }
}

extension Sequence where Element: Sendable {
    func concurrentMap<T: Sendable>(_ transform: @escaping @Sendable (Element) async throws -> T) async rethrows -> [T] {
        try await withThrowingTaskGroup(of: (Int, T).self) { group in
            for (index, element) in enumerated() { group.addTask { (index, try await transform(element)) } }
            var results: [(Int, T)] = []
            while let next = try await group.next() { results.append(next) }
            return results.sorted { $0.0 < $1.0 }.map { $0.1 }
        }
    }
}

protocol Client: Sendable { func get(_ path: String) async throws -> String }

actor FlakyServer: Client {
    private var failuresLeft: Int
    private(set) var hits = 0
    init(failures: Int) { failuresLeft = failures }
    func get(_ path: String) async throws -> String {
        hits += 1
        try await Task.sleep(for: .seconds(0.001))
        if failuresLeft > 0 { failuresLeft -= 1; throw NetworkError.status(503) }
        return "body of \(path)"
    }
}

actor ImageCache {
    private enum Entry { case loading(Task<String, Error>), ready(String) }
    private var entries: [String: Entry] = [:]
    private let client: Client
    init(client: Client) { self.client = client }

    func image(_ path: String) async throws -> String {
        switch entries[path] {
        case .ready(let image): return image
        case .loading(let task): return try await task.value
        case nil: break
        }
        let task = Task { [client] in try await client.get(path) }
        entries[path] = .loading(task)
        let image = try await task.value
        entries[path] = .ready(image)
        return image
    }
}

actor Gate {
    private var permits: Int
    private var waiters: [CheckedContinuation<Void, Never>] = []
    init(permits: Int) { self.permits = permits }
    func enter() async {
        if permits > 0 { permits -= 1; return }
        await withCheckedContinuation { waiters.append($0) }
    }
    func leave() { if waiters.isEmpty { permits += 1 } else { waiters.removeFirst().resume() } }
    nonisolated func with<T: Sendable>(_ body: @Sendable () async throws -> T) async rethrows -> T {
        await enter()
        defer { Task { await leave() } }
        return try await body()
    }
}

func legacy(_ code: Int, completion: @escaping (String?, Error?) -> Void) {
    DispatchQueue.global().async { code == 200 ? completion("ok", nil) : completion(nil, NetworkError.status(code)) }
}

func modern(_ code: Int) async throws -> String {
    try await withCheckedThrowingContinuation { continuation in
        legacy(code) { text, error in
            if let error { continuation.resume(throwing: error) } else { continuation.resume(returning: text!) }
        }
    }
}

@MainActor protocol Screen: AnyObject { func render(_ state: String) }

final class Console: Screen {
    var frames = 0
    func render(_ state: String) { frames += 1; print("render", state) }
}

@MainActor class ViewModel {
    static let shared = ViewModel(client: FlakyServer(failures: 0))
    nonisolated(unsafe) static var created = 0
    weak var screen: Screen?
    private(set) var task: Task<Void, Never>?
    private let client: any Client
    var state = "idle" { didSet { screen?.render(state) } }

    init(client: any Client) {
        self.client = client
        Self.created += 1
    }
    deinit { task?.cancel() }

    func refresh() {
        state = "loading"
        task = Task { @MainActor [weak self] in
            guard let self else { return }
            do { self.state = try await client.get("/feed") } catch let error as NetworkError { state = "\(error)" } catch {}
        }
    }
}

let server = FlakyServer(failures: 0)
let cache = ImageCache(client: server)
print(try await ["a", "b", "a", "a"].concurrentMap { try await cache.image($0) }, await server.hits)
let flaky = FlakyServer(failures: 2)
print(try await Task.retrying { try await flaky.get("/x") }.value, await flaky.hits)
print(await Result { try await modern(200) }, await Result(awaiting: { try await modern(404) }))
let gate = Gate(permits: 2)
print(await (1...6).concurrentMap { number in await gate.with { number * number } })
let console = Console()
for model in [ViewModel.shared, ViewModel(client: FlakyServer(failures: 1))] {
    model.screen = console
    model.refresh()
    await model.task?.value
}
print(console.frames, ViewModel.created, MainActor.assumeIsolated { console.frames })
let cancelled = Task<Int, Error> {
    try await Task.sleep(seconds: 60)
    return 1
}
cancelled.cancel()
do { _ = try await cancelled.value } catch { print(error, error is CancellationError) }
