// Operators that transform, filter and gather the values of one publisher.

extension Publisher {
    /// `makeStep` runs for each subscriber. Its step gives the value to send, if any.
    func _stage<T>(_ makeStep: @escaping (_Outlet<T, Failure>) -> (Output) -> T?) -> AnyPublisher<T, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<T, Failure>(_connect: { outlet in
            let step: (Output) -> T? = makeStep(outlet)
            outlet.attach(upstream, value: { input in
                guard let output = step(input) else { return !outlet.isOpen }
                outlet.send(output)
                return true
            }, completion: { outlet.finish($0) })
        })
    }

    func compactMap<T>(_ transform: @escaping (Output) -> T?) -> AnyPublisher<T, Failure> {
        return _stage { (_: _Outlet<T, Failure>) -> (Output) -> T? in transform }
    }

    func map<T>(_ transform: @escaping (Output) -> T) -> AnyPublisher<T, Failure> {
        return compactMap { (value: Output) -> T? in Optional<T>.some(transform(value)) }
    }

    func filter(_ isIncluded: @escaping (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        return compactMap { (value: Output) -> Output? in isIncluded(value) ? Optional<Output>.some(value) : nil }
    }

    func replaceNil<T>(with output: T) -> AnyPublisher<T, Failure> where Output == T? {
        return map { (value: T?) -> T in value ?? output }
    }

    /// Gives each subscriber a state of its own.
    func _stage<State, T>(from initial: State, _ step: @escaping (inout State, Output) -> T?) -> AnyPublisher<T, Failure> {
        return _stage { (_: _Outlet<T, Failure>) -> (Output) -> T? in
            var state: State = initial
            return { value in
                // The step may cause another value, so the state is not borrowed while it runs.
                var next: State = state
                defer { state = next }
                return step(&next, value)
            }
        }
    }

    func scan<T>(_ initialResult: T, _ nextPartialResult: @escaping (T, Output) -> T) -> AnyPublisher<T, Failure> {
        return _stage(from: initialResult) { (result: inout T, value: Output) -> T? in
            result = nextPartialResult(result, value)
            return .some(result)
        }
    }

    func removeDuplicates(by predicate: @escaping (Output, Output) -> Bool) -> AnyPublisher<Output, Failure> {
        return _stage(from: Optional<Output>.none) { (last: inout Output?, value: Output) -> Output? in
            if let previous = last, predicate(previous, value) { return nil }
            last = .some(value)
            return last
        }
    }

    func dropFirst(_ count: Int = 1) -> AnyPublisher<Output, Failure> {
        return _stage(from: count) { (left: inout Int, value: Output) -> Output? in
            if left <= 0 { return .some(value) }
            left -= 1
            return nil
        }
    }

    func drop(while predicate: @escaping (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        return _stage(from: true) { (isDropping: inout Bool, value: Output) -> Output? in
            isDropping = isDropping && predicate(value)
            return isDropping ? nil : Optional<Output>.some(value)
        }
    }

    func prefix(_ maxLength: Int) -> AnyPublisher<Output, Failure> {
        if maxLength <= 0 { return Empty<Output, Failure>().eraseToAnyPublisher() }
        return _stage { (outlet: _Outlet<Output, Failure>) -> (Output) -> Output? in
            var left: Int = maxLength
            return { value in
                left -= 1
                if left > 0 { return .some(value) }
                if left == 0 {
                    outlet.send(value)
                    outlet.stop()
                }
                return nil
            }
        }
    }

    func prefix(while predicate: @escaping (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        return _stage { (outlet: _Outlet<Output, Failure>) -> (Output) -> Output? in
            return { value in
                if predicate(value) { return .some(value) }
                outlet.stop()
                return nil
            }
        }
    }

    func first() -> AnyPublisher<Output, Failure> {
        return _stage { (outlet: _Outlet<Output, Failure>) -> (Output) -> Output? in
            return { value in
                outlet.cancelUpstreams()
                outlet.resolve(.success(value))
                return nil
            }
        }
    }

    func first(where predicate: @escaping (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        return filter(predicate).first()
    }

    func output(at index: Int) -> AnyPublisher<Output, Failure> { return dropFirst(index).prefix(1) }

    /// Takes all values. `step` may give one to send at once, and `end` one to send last.
    func _gather<State, T>(
        from initial: State, step: @escaping (inout State, Output) -> T?, end: @escaping (State) -> T?
    ) -> AnyPublisher<T, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<T, Failure>(_connect: { outlet in
            var state: State = initial
            outlet.attach(upstream, fixedDemand: .unlimited, value: { input in
                if let output = step(&state, input) { outlet.send(output) }
                return true
            }, completion: { completion in
                if case .finished = completion, let output = end(state) { outlet.send(output) }
                outlet.finish(completion)
            })
        })
    }

    func reduce<T>(_ initialResult: T, _ nextPartialResult: @escaping (T, Output) -> T) -> AnyPublisher<T, Failure> {
        return _gather(from: initialResult, step: { (result: inout T, value: Output) -> T? in
            result = nextPartialResult(result, value)
            return nil
        }, end: { (result: T) -> T? in .some(result) })
    }

    func collect() -> AnyPublisher<[Output], Failure> { return collect(Int.max).replaceEmpty(with: []) }

    func collect(_ count: Int) -> AnyPublisher<[Output], Failure> {
        return _gather(from: [Output](), step: { (batch: inout [Output], value: Output) -> [Output]? in
            batch.append(value)
            return batch.count < count ? nil : _exchange(&batch, [])
        }, end: { (batch: [Output]) -> [Output]? in batch.isEmpty ? nil : batch })
    }

    func replaceEmpty(with output: Output) -> AnyPublisher<Output, Failure> {
        return _gather(from: true, step: { (isEmpty: inout Bool, value: Output) -> Output? in
            isEmpty = false
            return .some(value)
        }, end: { (isEmpty: Bool) -> Output? in isEmpty ? Optional<Output>.some(output) : nil })
    }

    /// The one value that is left when `choose` has picked from each pair.
    func _pick(_ choose: @escaping (Output, Output) -> Output) -> AnyPublisher<Output, Failure> {
        return _gather(from: Optional<Output>.none, step: { (best: inout Output?, value: Output) -> Output? in
            if let old = best { best = .some(choose(old, value)) } else { best = .some(value) }
            return nil
        }, end: { (best: Output?) -> Output? in best })
    }

    func count() -> AnyPublisher<Int, Failure> { return reduce(0) { count, _ in count + 1 } }
    func last() -> AnyPublisher<Output, Failure> { return _pick { _, value in value } }
    func ignoreOutput() -> AnyPublisher<Never, Failure> { return compactMap { (_: Output) -> Never? in nil } }

    func last(where predicate: @escaping (Output) -> Bool) -> AnyPublisher<Output, Failure> {
        return filter(predicate).last()
    }

    func contains(where predicate: @escaping (Output) -> Bool) -> AnyPublisher<Bool, Failure> {
        return first(where: predicate).map { _ in true }.replaceEmpty(with: false)
    }

    func allSatisfy(_ predicate: @escaping (Output) -> Bool) -> AnyPublisher<Bool, Failure> {
        return contains(where: { !predicate($0) }).map { !$0 }
    }

    func handleEvents(
        receiveSubscription: ((any Subscription) -> Void)? = nil, receiveOutput: ((Output) -> Void)? = nil,
        receiveCompletion: ((Subscribers.Completion<Failure>) -> Void)? = nil, receiveCancel: (() -> Void)? = nil,
        receiveRequest: ((Subscribers.Demand) -> Void)? = nil
    ) -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        let watched = AnyPublisher<Output, Failure>(_subscribe: { subscriber in
            upstream._subscribe(AnySubscriber<Output, Failure>(
                receiveSubscription: { subscription in
                    receiveSubscription?(subscription)
                    subscriber.receive(subscription: _WatchedSubscription(
                        base: subscription, onRequest: receiveRequest, onCancel: receiveCancel))
                },
                receiveValue: { value in
                    receiveOutput?(value)
                    return subscriber.receive(value)
                },
                receiveCompletion: { completion in
                    receiveCompletion?(completion)
                    subscriber.receive(completion: completion)
                }))
        })
        // The outlet cancels only once, and lets go of the handlers at the end.
        return AnyPublisher<Output, Failure>(_connect: { outlet in
            outlet.forward(watched, completion: { outlet.finish($0) })
        })
    }
}

struct _WatchedSubscription: Subscription {
    let base: any Subscription
    let onRequest: ((Subscribers.Demand) -> Void)?
    let onCancel: (() -> Void)?

    func request(_ demand: Subscribers.Demand) {
        onRequest?(demand)
        base.request(demand)
    }

    func cancel() {
        onCancel?()
        base.cancel()
    }
}

extension Publisher where Output: Equatable {
    func removeDuplicates() -> AnyPublisher<Output, Failure> { return removeDuplicates(by: { $0 == $1 }) }
    func contains(_ output: Output) -> AnyPublisher<Bool, Failure> { return contains(where: { $0 == output }) }
}

extension Publisher where Output: Comparable {
    func min() -> AnyPublisher<Output, Failure> { return _pick { $1 < $0 ? $1 : $0 } }
    func max() -> AnyPublisher<Output, Failure> { return _pick { $0 < $1 ? $1 : $0 } }
}
