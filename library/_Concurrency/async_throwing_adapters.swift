// The operators that take a closure which throws. The sequences that they give end at the first error.

/// What an operator makes of one element.
enum _AsyncStep<Element> {
    case send(Element)
    case skip
    case end
}

/// The iterator of them all. Its step is also told whether an element has been sent yet.
struct _SteppingIterator<Base: AsyncIteratorProtocol, Output>: AsyncIteratorProtocol {
    var _base: Base
    let _step: (Base.Element, Bool) async throws -> _AsyncStep<Output>
    var _hasSent: Bool = false
    var _hasEnded: Bool = false

    mutating func next() async throws -> Output? {
        if _hasEnded { return nil }
        _hasEnded = true
        while let element = try await _base.next() {
            switch try await _step(element, _hasSent) {
            case .send(let output):
                (_hasSent, _hasEnded) = (true, false)
                return .some(output)
            case .skip: continue
            case .end: return nil
            }
        }
        return nil
    }
}

/// A sequence, and the step to take for each of its elements.
struct _Stepping<Base: AsyncSequence, Output> {
    let base: Base
    let step: (Base.Element, Bool) async throws -> _AsyncStep<Output>

    func start() -> _SteppingIterator<Base.AsyncIterator, Output> {
        return _SteppingIterator<Base.AsyncIterator, Output>(_base: base.makeAsyncIterator(), _step: step)
    }
}

extension AsyncSequence {
    @_disfavoredOverload func map<Transformed>(
        _ transform: @escaping (Element) async throws -> Transformed
    ) -> AsyncThrowingMapSequence<Self, Transformed> {
        return .init(_stepping: .init(base: self) { element, _ in .send(try await transform(element)) })
    }

    @_disfavoredOverload func compactMap<Transformed>(
        _ transform: @escaping (Element) async throws -> Transformed?
    ) -> AsyncThrowingCompactMapSequence<Self, Transformed> {
        return .init(_stepping: .init(base: self) { element, _ in
            guard let transformed = try await transform(element) else { return .skip }
            return .send(transformed)
        })
    }

    @_disfavoredOverload func filter(
        _ predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingFilterSequence<Self> {
        return .init(_stepping: .init(base: self) { element, _ in try await predicate(element) ? .send(element) : .skip })
    }

    @_disfavoredOverload func prefix(
        while predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingPrefixWhileSequence<Self> {
        return .init(_stepping: .init(base: self) { element, _ in try await predicate(element) ? .send(element) : .end })
    }

    @_disfavoredOverload func drop(
        while predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingDropWhileSequence<Self> {
        return .init(_stepping: .init(base: self) { element, hasSent in
            if hasSent { return .send(element) }
            return try await predicate(element) ? .skip : .send(element)
        })
    }

    @_disfavoredOverload func flatMap<Segment: AsyncSequence>(
        _ transform: @escaping (Element) async throws -> Segment
    ) -> AsyncThrowingFlatMapSequence<Self, Segment> {
        let segments: AsyncThrowingMapSequence<Self, Segment> = map(transform)
        return .init(_stepping: .init(base: .init(_base: segments, _transform: { $0 })) { element, _ in .send(element) })
    }
}

struct AsyncThrowingMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    typealias Element = Transformed
    typealias Iterator = _SteppingIterator<Base.AsyncIterator, Element>

    let _stepping: _Stepping<Base, Element>

    func makeAsyncIterator() -> Iterator { return _stepping.start() }
}

struct AsyncThrowingCompactMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    typealias Element = Transformed
    typealias Iterator = _SteppingIterator<Base.AsyncIterator, Element>

    let _stepping: _Stepping<Base, Element>

    func makeAsyncIterator() -> Iterator { return _stepping.start() }
}

struct AsyncThrowingFilterSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element
    typealias Iterator = _SteppingIterator<Base.AsyncIterator, Element>

    let _stepping: _Stepping<Base, Element>

    func makeAsyncIterator() -> Iterator { return _stepping.start() }
}

struct AsyncThrowingPrefixWhileSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element
    typealias Iterator = _SteppingIterator<Base.AsyncIterator, Element>

    let _stepping: _Stepping<Base, Element>

    func makeAsyncIterator() -> Iterator { return _stepping.start() }
}

struct AsyncThrowingDropWhileSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element
    typealias Iterator = _SteppingIterator<Base.AsyncIterator, Element>

    let _stepping: _Stepping<Base, Element>

    func makeAsyncIterator() -> Iterator { return _stepping.start() }
}

struct AsyncThrowingFlatMapSequence<Base: AsyncSequence, Segment: AsyncSequence>: AsyncSequence {
    typealias Element = Segment.Element
    typealias _Joined = AsyncFlatMapSequence<AsyncThrowingMapSequence<Base, Segment>, Segment>
    typealias Iterator = _SteppingIterator<_Joined.AsyncIterator, Element>

    let _stepping: _Stepping<_Joined, Element>

    func makeAsyncIterator() -> Iterator { return _stepping.start() }
}
