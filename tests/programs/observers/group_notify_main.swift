// A group's notify block holds the loader until every request has left.
import Foundation
final class Loader {
    private let queue = DispatchQueue(label: "results", attributes: .concurrent)
    private var results: [Int] = []
    func load(completion: @escaping (Result<[Int], Error>) -> Void) {
        let group = DispatchGroup()
        for i in 1...3 {
            group.enter()
            DispatchQueue.global(qos: .userInitiated).asyncAfter(deadline: .now() + .milliseconds(i)) { [weak self] in
                defer { group.leave() }
                self?.queue.sync(flags: .barrier) { self?.results.append(i) }
            }
        }
        group.notify(queue: .main) { dispatchPrecondition(condition: .onQueue(.main)); completion(.success(self.queue.sync { self.results.sorted() })) }
    }
    deinit { print("deinit Loader") }
}
Loader().load { print((try? $0.get()) ?? [], Thread.isMainThread) }
DispatchQueue.main.asyncAfter(deadline: .now() + 0.2) { print("done"); exit(0) }
dispatchMain()
