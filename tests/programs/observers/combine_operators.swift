// Linux has no Combine, so the expected output follows Apple's documentation.
import Combine
import Foundation

struct Oops: Error {}
var bag: Set<AnyCancellable> = []

func show<P: Publisher>(_ title: String, _ publisher: P) {
    publisher.sink(receiveCompletion: { print(title, $0) }, receiveValue: { print(title, $0) }).store(in: &bag)
}

let numbers = [1, 1, 2, 3, 4].publisher
show("chain", numbers.removeDuplicates().filter { $0 != 3 }.scan(0, +).dropFirst().collect())
show("endless", (1...).publisher.prefix(3).reduce(0, +))
show("batches", numbers.prefix { $0 < 4 }.collect(3))
show("throwing", numbers.tryMap { if $0 > 1 { throw Oops() } else { return $0 } }.retry(1).replaceError(with: 0).collect())
show("ends", numbers.max().prepend(0).append([9]).collect())
show("all", numbers.allSatisfy { $0 < 4 })
show("zip", numbers.zip(["a", "b"].publisher))
show("merge", Publishers.Merge(Just(1), Just(2)))
show("one at a time", numbers.flatMap(maxPublishers: .max(1)) { Just($0 * 2) }.collect())
show("deferred", Deferred { Future<Int, Oops> { $0(.failure(Oops())) } }.catch { _ in Empty<Int, Never>() })

let left = CurrentValueSubject<Int, Never>(1)
let right = PassthroughSubject<String, Never>()
show("latest", Publishers.CombineLatest(left, right).map { "\($0)\($1)" })
show("switch", right.map { text in left.map { text + "\($0)" } }.switchToLatest().prefix(2))
right.send("a")
left.value = 2
bag.removeAll()

let shared = right.handleEvents(receiveSubscription: { _ in print("connected") }, receiveCancel: { print("left") }).share()
show("first", shared.first())
show("second", shared)
right.send("b")
bag.removeAll()

final class Two: Subscriber {
    typealias Input = Int
    typealias Failure = Never
    func receive(subscription: Subscription) { subscription.request(.max(2)) }
    func receive(_ input: Int) -> Subscribers.Demand {
        print("demanded", input)
        return .none
    }
    func receive(completion: Subscribers.Completion<Never>) { print("never reached") }
}
(1...9).publisher.filter { $0 % 2 == 0 }.subscribe(Two())

final class Model: ObservableObject {
    @Published var count = 0
}
let model = Model()
show("will change", model.objectWillChange.map { model.count })
show("count", model.$count)
Just(5).assign(to: &model.$count)

var ended = 0
func wait<P: Publisher>(_ title: String, _ publisher: P, after start: () -> Void = {}) {
    let before = ended
    show(title, publisher.handleEvents(receiveCompletion: { _ in ended += 1 }))
    start()
    while ended == before { RunLoop.main.run(until: Date(timeIntervalSinceNow: 0.005)) }
}
wait("main", Just(1).subscribe(on: DispatchQueue.global()).receive(on: DispatchQueue.main).map { _ in Thread.isMainThread })
wait("debounce", right.debounce(for: .milliseconds(2), scheduler: RunLoop.main).first()) { ["x", "y"].forEach(right.send) }
wait("throttle", right.throttle(for: 0.002, scheduler: RunLoop.main, latest: false).first()) { ["x", "y"].forEach(right.send) }
wait("ticks", Timer.publish(every: 0.001, on: .main, in: .common).autoconnect().prefix(3).count())
let ping = Notification.Name("ping")
wait("notified", NotificationCenter.default.publisher(for: ping, object: model).compactMap { $0.userInfo?["n"] as? Int }.first()) {
    NotificationCenter.default.post(name: ping, object: Model(), userInfo: ["n": 1])
    NotificationCenter.default.post(name: ping, object: model, userInfo: ["n": 2])
}
