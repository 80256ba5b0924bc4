// The operators that give another asynchronous sequence, which throws only if the first one does.

extension AsyncSequence {
    func map<Transformed>(
        _ transform: @escaping (Element) async -> Transformed
    ) -> AsyncMapSequence<Self, Transformed> {
        return AsyncMapSequence<Self, Transformed>(_base: self, _transform: transform)
    }

    func compactMap<Transformed>(
        _ transform: @escaping (Element) async -> Transformed?
    ) -> AsyncCompactMapSequence<Self, Transformed> {
        return AsyncCompactMapSequence<Self, Transformed>(_base: self, _transform: transform)
    }

    func filter(
        _ predicate: @escaping (Element) async -> Bool
    ) -> AsyncFilterSequence<Self> {
        return AsyncFilterSequence<Self>(_base: self, _predicate: predicate)
    }

    func prefix(
        while predicate: @escaping (Element) async -> Bool
    ) -> AsyncPrefixWhileSequence<Self> {
        return AsyncPrefixWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    func drop(
        while predicate: @escaping (Element) async -> Bool
    ) -> AsyncDropWhileSequence<Self> {
        return AsyncDropWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    func flatMap<Segment: AsyncSequence>(
        _ transform: @escaping (Element) async -> Segment
    ) -> AsyncFlatMapSequence<Self, Segment> {
        return AsyncFlatMapSequence<Self, Segment>(_base: self, _transform: transform)
    }

    func prefix(_ count: Int) -> AsyncPrefixSequence<Self> {
        _trapIf(count < 0, "precondition", "a prefix cannot have a negative length")
        return AsyncPrefixSequence<Self>(_base: self, _count: count)
    }

    func dropFirst(_ count: Int = 1) -> AsyncDropFirstSequence<Self> {
        _trapIf(count < 0, "precondition", "cannot drop a negative number of elements")
        return AsyncDropFirstSequence<Self>(_base: self, _count: count)
    }
}

struct AsyncMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    typealias Element = Transformed

    let _base: Base
    let _transform: (Base.Element) async -> Transformed

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _transform: _transform) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        let _transform: (Base.Element) async -> Transformed

        mutating func next() async rethrows -> Transformed? {
            guard let element = try await _base.next() else { return nil }
            return .some(await _transform(element))
        }
    }
}

struct AsyncCompactMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    typealias Element = Transformed

    let _base: Base
    let _transform: (Base.Element) async -> Transformed?

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _transform: _transform) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        let _transform: (Base.Element) async -> Transformed?

        mutating func next() async rethrows -> Transformed? {
            while let element = try await _base.next() {
                if let transformed = await _transform(element) { return .some(transformed) }
            }
            return nil
        }
    }
}

struct AsyncFilterSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _predicate: (Base.Element) async -> Bool

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _predicate: _predicate) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        let _predicate: (Base.Element) async -> Bool

        mutating func next() async rethrows -> Base.Element? {
            while let element = try await _base.next() {
                if await _predicate(element) { return .some(element) }
            }
            return nil
        }
    }
}

struct AsyncPrefixWhileSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _predicate: (Base.Element) async -> Bool

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _predicate: _predicate) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        let _predicate: (Base.Element) async -> Bool
        var _hasEnded: Bool = false

        mutating func next() async rethrows -> Base.Element? {
            if !_hasEnded, let element = try await _base.next(), await _predicate(element) { return .some(element) }
            _hasEnded = true
            return nil
        }
    }
}

struct AsyncDropWhileSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _predicate: (Base.Element) async -> Bool

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _predicate: _predicate) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        let _predicate: (Base.Element) async -> Bool
        var _isDropping: Bool = true

        mutating func next() async rethrows -> Base.Element? {
            while let element = try await _base.next() {
                if _isDropping { _isDropping = await _predicate(element) }
                if !_isDropping { return .some(element) }
            }
            return nil
        }
    }
}

struct AsyncFlatMapSequence<Base: AsyncSequence, Segment: AsyncSequence>: AsyncSequence {
    typealias Element = Segment.Element

    let _base: Base
    let _transform: (Base.Element) async -> Segment

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _transform: _transform) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        let _transform: (Base.Element) async -> Segment
        var _segment: Segment.AsyncIterator? = nil

        mutating func next() async rethrows -> Segment.Element? {
            while true {
                if let element = try await _segment?.next() { return .some(element) }
                _segment = nil
                guard let element = try await _base.next() else { return nil }
                _segment = await _transform(element).makeAsyncIterator()
            }
        }
    }
}

struct AsyncPrefixSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _count: Int

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _count: _count) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        var _count: Int

        mutating func next() async rethrows -> Base.Element? {
            if _count == 0 { return nil }
            _count -= 1
            return try await _base.next()
        }
    }
}

struct AsyncDropFirstSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _count: Int

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _count: _count) }

    struct Iterator: AsyncIteratorProtocol {
        var _base: Base.AsyncIterator
        var _count: Int

        mutating func next() async rethrows -> Base.Element? {
            while _count > 0 {
                _count -= 1
                guard try await _base.next() != nil else {
                    _count = 0
                    return nil
                }
            }
            return try await _base.next()
        }
    }
}
