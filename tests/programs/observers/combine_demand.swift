// Joined publishers follow their subscriber's demand. Linux has no Combine, so the output follows Apple's documentation.
import Combine
import Foundation

func take<P: Publisher>(_ count: Int, of publisher: P) -> any Subscription {
    var kept: (any Subscription)?
    publisher.subscribe(AnySubscriber<P.Output, P.Failure>(
        receiveSubscription: { kept = $0 },
        receiveValue: { print("got", $0); return .none }))
    kept!.request(.max(count))
    return kept!
}

// An endless source is asked for one value more than was delivered.
let endless: Publishers.HandleEvents<Publishers.Sequence<PartialRangeFrom<Int>, Never>> =
    (1...).publisher.handleEvents(receiveOutput: { print("made", $0) })
let flattened = take(1, of: Just(0).flatMap { _ in endless })
flattened.request(.max(1))
flattened.cancel()
take(1, of: Just(endless).switchToLatest()).cancel()

let (left, right) = (PassthroughSubject<Int, Never>(), PassthroughSubject<String, Never>())
let pairs = take(2, of: left.combineLatest(right))
left.send(1)
right.send("a")
left.send(2)
right.send("b")
pairs.request(.max(1))
left.send(3)
pairs.cancel()

extension Publisher {
    func described() -> Publishers.Map<Self, String> { map { "<\($0)>" } }
}
let watcher = left.drop(untilOutputFrom: right).described().timeout(.milliseconds(20), scheduler: RunLoop.main)
    .sink(receiveCompletion: { print($0) }, receiveValue: { print($0) })
left.send(4)
right.send("go")
left.send(5)
RunLoop.main.run(until: Date() + 0.1)
