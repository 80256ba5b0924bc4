// Operators that join several publishers.

extension _Outlet {
    /// Takes the events of `upstream` in turn with those of the others. Its failure ends the stream.
    @discardableResult
    func join<Input>(
        _ upstream: AnyPublisher<Input, Failure>, demand: Subscribers.Demand? = .unlimited,
        value: @escaping (Input) -> Void, finished: @escaping () -> Void
    ) -> Int {
        start()
        return attach(upstream, fixedDemand: demand, value: { input in
            self.serially { value(input) }
            return true
        }, completion: { completion in
            self.serially { if case .finished = completion { finished() } else { self.stop(completion) } }
        })
    }

    /// Passes on the values of `upstream`, and is never more than one ahead of the subscriber's demand.
    /// It must be called `serially`, so that no other upstream takes the number meanwhile.
    func merge(_ upstream: AnyPublisher<Output, Failure>, finished: @escaping () -> Void) {
        let source: Int? = wantsAll ? nil : nextNumber
        let demand: Subscribers.Demand = source == nil ? Subscribers.Demand.unlimited : Subscribers.Demand.max(1)
        join(upstream, demand: demand, value: { self.send($0, from: source) }, finished: finished)
    }
}

extension Publisher {
    func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Failure {
        return _flatMap(maxPublishers, transform)
    }

    func _flatMap<P: Publisher>(_ maxPublishers: Subscribers.Demand, _ transform: @escaping (Output) -> P)
        -> AnyPublisher<P.Output, Failure> where P.Failure == Failure {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<P.Output, Failure>(_connect: { outlet in
            var running: Int = 1
            let leave: () -> Void = {
                running -= 1
                if running == 0 { outlet.finish() }
            }
            outlet.join(upstream, demand: maxPublishers, value: { input in
                running += 1
                outlet.merge(transform(input).eraseToAnyPublisher(), finished: {
                    leave()
                    if maxPublishers != .unlimited { outlet.request(.max(1), from: 0) }
                })
            }, finished: leave)
        })
    }

    func switchToLatest() -> AnyPublisher<Output.Output, Failure> where Output: Publisher, Output.Failure == Failure {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output.Output, Failure>(_connect: { outlet in
            var (latest, innerIsDone, outerIsDone): (Int, Bool, Bool) = (0, true, false)
            outlet.join(upstream, value: { inner in
                if latest > 0 { outlet.detach(latest)?.cancel() }
                (latest, innerIsDone) = (latest + 1, false)
                let number: Int = latest
                outlet.join(inner.eraseToAnyPublisher(), demand: nil, value: { value in
                    if number == latest { outlet.send(value) }
                }, finished: {
                    if number == latest { innerIsDone = true }
                    if innerIsDone && outerIsDone { outlet.finish() }
                })
            }, finished: {
                outerIsDone = true
                if innerIsDone { outlet.finish() }
            })
        })
    }

    func combineLatest<P: Publisher>(_ other: P) -> AnyPublisher<(Output, P.Output), Failure> where P.Failure == Failure {
        let (left, right) = (eraseToAnyPublisher(), other.eraseToAnyPublisher())
        return AnyPublisher<(Output, P.Output), Failure>(_connect: { outlet in
            var (first, second, running): (Output?, P.Output?, Int) = (nil, nil, 2)
            let update: () -> Void = { if let a = first, let b = second, outlet.hasDemand { outlet.send((a, b)) } }
            let leave: () -> Void = {
                running -= 1
                if running == 0 { outlet.finish() }
            }
            outlet.join(left, demand: nil, value: { value in
                first = .some(value)
                update()
            }, finished: leave)
            outlet.join(right, demand: nil, value: { value in
                second = .some(value)
                update()
            }, finished: leave)
        })
    }

    func zip<P: Publisher>(_ other: P) -> AnyPublisher<(Output, P.Output), Failure> where P.Failure == Failure {
        let (left, right) = (eraseToAnyPublisher(), other.eraseToAnyPublisher())
        return AnyPublisher<(Output, P.Output), Failure>(_connect: { outlet in
            var (firsts, seconds): ([Output], [P.Output]) = ([], [])
            var (leftIsDone, rightIsDone): (Bool, Bool) = (false, false)
            let update: () -> Void = {
                if !firsts.isEmpty && !seconds.isEmpty { outlet.send((firsts.removeFirst(), seconds.removeFirst())) }
                if (leftIsDone && firsts.isEmpty) || (rightIsDone && seconds.isEmpty) { outlet.stop() }
            }
            outlet.join(left, demand: nil, value: { value in
                firsts.append(value)
                update()
            }, finished: {
                leftIsDone = true
                update()
            })
            outlet.join(right, demand: nil, value: { value in
                seconds.append(value)
                update()
            }, finished: {
                rightIsDone = true
                update()
            })
        })
    }

    func append<P: Publisher>(_ publisher: P) -> AnyPublisher<Output, Failure>
    where P.Output == Output, P.Failure == Failure {
        return _ending { (completion: Subscribers.Completion<Failure>, outlet: _Outlet<Output, Failure>) in
            guard case .finished = completion else { return outlet.finish(completion) }
            outlet.forward(publisher.eraseToAnyPublisher(), completion: { outlet.finish($0) })
        }
    }

    func prepend<P: Publisher>(_ publisher: P) -> AnyPublisher<Output, Failure>
    where P.Output == Output, P.Failure == Failure {
        return publisher.append(self)
    }

    func append(_ elements: Output...) -> AnyPublisher<Output, Failure> { return append(elements) }
    func prepend(_ elements: Output...) -> AnyPublisher<Output, Failure> { return prepend(elements) }

    func append<S: Sequence>(_ elements: S) -> AnyPublisher<Output, Failure> where S.Element == Output {
        return append(elements.publisher.setFailureType(to: Failure.self))
    }

    func prepend<S: Sequence>(_ elements: S) -> AnyPublisher<Output, Failure> where S.Element == Output {
        return prepend(elements.publisher.setFailureType(to: Failure.self))
    }

    func prefix<P: Publisher>(untilOutputFrom trigger: P) -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output, Failure>(_connect: { outlet in
            outlet.attach(trigger.eraseToAnyPublisher(), fixedDemand: .max(1), value: { _ in
                outlet.stop()
                return true
            }, completion: { _ in })
            outlet.forward(upstream, completion: { outlet.finish($0) })
        })
    }

    func drop<P: Publisher>(untilOutputFrom trigger: P) -> AnyPublisher<Output, Failure> where P.Failure == Failure {
        return _stage { (outlet: _Outlet<Output, Failure>) -> (Output) -> Output? in
            var isDropping: Bool = true
            outlet.join(trigger.first(), value: { _ in isDropping = false }, finished: { if isDropping { outlet.stop() } })
            return { value in isDropping ? nil : Optional<Output>.some(value) }
        }
    }

    func merge<P: Publisher>(with other: P) -> AnyPublisher<Output, Failure>
    where P.Output == Output, P.Failure == Failure {
        return Publishers.MergeMany([eraseToAnyPublisher(), other.eraseToAnyPublisher()])._wrapped
    }

    func merge<B: Publisher, C: Publisher>(with b: B, _ c: C) -> AnyPublisher<Output, Failure>
    where B.Output == Output, B.Failure == Failure, C.Output == Output, C.Failure == Failure {
        return merge(with: b).merge(with: c)
    }

    func combineLatest<P: Publisher, T>(_ other: P, _ transform: @escaping (Output, P.Output) -> T)
        -> AnyPublisher<T, Failure> where P.Failure == Failure {
        return combineLatest(other).map { transform($0.0, $0.1) }
    }

    func combineLatest<B: Publisher, C: Publisher>(_ b: B, _ c: C) -> AnyPublisher<(Output, B.Output, C.Output), Failure>
    where B.Failure == Failure, C.Failure == Failure {
        return combineLatest(b).combineLatest(c).map { ($0.0.0, $0.0.1, $0.1) }
    }

    func zip<B: Publisher, C: Publisher>(_ b: B, _ c: C) -> AnyPublisher<(Output, B.Output, C.Output), Failure>
    where B.Failure == Failure, C.Failure == Failure {
        return self.zip(b).zip(c).map { ($0.0.0, $0.0.1, $0.1) }
    }
}

extension Publisher where Failure == Never {
    @_disfavoredOverload
    func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping (Output) -> P
    ) -> AnyPublisher<P.Output, P.Failure> {
        return setFailureType(to: P.Failure.self)._flatMap(maxPublishers, transform)
    }
}

extension Publishers {
    struct MergeMany<Upstream: Publisher>: _Wrapper {
        typealias Output = Upstream.Output
        typealias Failure = Upstream.Failure

        let publishers: [Upstream]

        init(_ upstream: Upstream...) { publishers = upstream }
        init<S: Swift.Sequence>(_ upstream: S) where S.Element == Upstream { publishers = Array(upstream) }

        var _wrapped: AnyPublisher<Output, Failure> {
            return publishers.publisher.setFailureType(to: Failure.self)._flatMap(.unlimited) { (each: Upstream) -> Upstream in each }
        }
    }

    struct Merge<A: Publisher, B: Publisher>: _Wrapper
    where B.Failure == A.Failure, B.Output == A.Output {
        typealias Output = A.Output
        typealias Failure = A.Failure

        let _wrapped: AnyPublisher<Output, Failure>

        init(_ a: A, _ b: B) { _wrapped = a.merge(with: b) }
    }

    struct Merge3<A: Publisher, B: Publisher, C: Publisher>: _Wrapper
    where B.Failure == A.Failure, B.Output == A.Output, C.Failure == A.Failure, C.Output == A.Output {
        typealias Output = A.Output
        typealias Failure = A.Failure

        let _wrapped: AnyPublisher<Output, Failure>

        init(_ a: A, _ b: B, _ c: C) { _wrapped = a.merge(with: b, c) }
    }

    struct CombineLatest<A: Publisher, B: Publisher>: _Wrapper
    where B.Failure == A.Failure {
        typealias Output = (A.Output, B.Output)
        typealias Failure = A.Failure

        let _wrapped: AnyPublisher<Output, Failure>

        init(_ a: A, _ b: B) { _wrapped = a.combineLatest(b) }
    }

    struct CombineLatest3<A: Publisher, B: Publisher, C: Publisher>: _Wrapper
    where B.Failure == A.Failure, C.Failure == A.Failure {
        typealias Output = (A.Output, B.Output, C.Output)
        typealias Failure = A.Failure

        let _wrapped: AnyPublisher<Output, Failure>

        init(_ a: A, _ b: B, _ c: C) { _wrapped = a.combineLatest(b, c) }
    }

    struct CombineLatest4<A: Publisher, B: Publisher, C: Publisher, D: Publisher>: _Wrapper
    where B.Failure == A.Failure, C.Failure == A.Failure, D.Failure == A.Failure {
        typealias Output = (A.Output, B.Output, C.Output, D.Output)
        typealias Failure = A.Failure

        let _wrapped: AnyPublisher<Output, Failure>

        init(_ a: A, _ b: B, _ c: C, _ d: D) {
            _wrapped = a.combineLatest(b, c).combineLatest(d).map { ($0.0.0, $0.0.1, $0.0.2, $0.1) }
        }
    }

    struct Zip<A: Publisher, B: Publisher>: _Wrapper
    where B.Failure == A.Failure {
        typealias Output = (A.Output, B.Output)
        typealias Failure = A.Failure

        let _wrapped: AnyPublisher<Output, Failure>

        init(_ a: A, _ b: B) { _wrapped = a.zip(b) }
    }

    struct Zip3<A: Publisher, B: Publisher, C: Publisher>: _Wrapper
    where B.Failure == A.Failure, C.Failure == A.Failure {
        typealias Output = (A.Output, B.Output, C.Output)
        typealias Failure = A.Failure

        let _wrapped: AnyPublisher<Output, Failure>

        init(_ a: A, _ b: B, _ c: C) { _wrapped = a.zip(b, c) }
    }
}
