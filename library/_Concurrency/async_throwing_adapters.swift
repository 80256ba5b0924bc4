// The operators that take a closure which throws. The sequences that they give end at the first error.

protocol _EndingAtError: AsyncIteratorProtocol {
    var _hasFailed: Bool { get set }
    mutating func _advance() async throws -> Element?
}

extension _EndingAtError {
    mutating func _nextUnlessFailed() async throws -> Element? {
        if _hasFailed { return nil }
        _hasFailed = true
        let element: Element? = try await _advance()
        _hasFailed = false
        return element
    }
}

extension AsyncSequence {
    @_disfavoredOverload func map<Transformed>(
        _ transform: @escaping (Element) async throws -> Transformed
    ) -> AsyncThrowingMapSequence<Self, Transformed> {
        return AsyncThrowingMapSequence<Self, Transformed>(_base: self, _transform: transform)
    }

    @_disfavoredOverload func compactMap<Transformed>(
        _ transform: @escaping (Element) async throws -> Transformed?
    ) -> AsyncThrowingCompactMapSequence<Self, Transformed> {
        return AsyncThrowingCompactMapSequence<Self, Transformed>(_base: self, _transform: transform)
    }

    @_disfavoredOverload func filter(
        _ predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingFilterSequence<Self> {
        return AsyncThrowingFilterSequence<Self>(_base: self, _predicate: predicate)
    }

    @_disfavoredOverload func prefix(
        while predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingPrefixWhileSequence<Self> {
        return AsyncThrowingPrefixWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    @_disfavoredOverload func drop(
        while predicate: @escaping (Element) async throws -> Bool
    ) -> AsyncThrowingDropWhileSequence<Self> {
        return AsyncThrowingDropWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    @_disfavoredOverload func flatMap<Segment: AsyncSequence>(
        _ transform: @escaping (Element) async throws -> Segment
    ) -> AsyncThrowingFlatMapSequence<Self, Segment> {
        return AsyncThrowingFlatMapSequence<Self, Segment>(_base: self, _transform: transform)
    }
}

struct AsyncThrowingMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    typealias Element = Transformed

    let _base: Base
    let _transform: (Base.Element) async throws -> Transformed

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _transform: _transform) }

    struct Iterator: _EndingAtError {
        var _base: Base.AsyncIterator
        let _transform: (Base.Element) async throws -> Transformed
        var _hasFailed: Bool = false

        mutating func next() async throws -> Transformed? { return try await _nextUnlessFailed() }

        mutating func _advance() async throws -> Transformed? {
            guard let element = try await _base.next() else { return nil }
            return .some(try await _transform(element))
        }
    }
}

struct AsyncThrowingCompactMapSequence<Base: AsyncSequence, Transformed>: AsyncSequence {
    typealias Element = Transformed

    let _base: Base
    let _transform: (Base.Element) async throws -> Transformed?

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _transform: _transform) }

    struct Iterator: _EndingAtError {
        var _base: Base.AsyncIterator
        let _transform: (Base.Element) async throws -> Transformed?
        var _hasFailed: Bool = false

        mutating func next() async throws -> Transformed? { return try await _nextUnlessFailed() }

        mutating func _advance() async throws -> Transformed? {
            while let element = try await _base.next() {
                if let transformed = try await _transform(element) { return .some(transformed) }
            }
            return nil
        }
    }
}

struct AsyncThrowingFilterSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _predicate: (Base.Element) async throws -> Bool

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _predicate: _predicate) }

    struct Iterator: _EndingAtError {
        var _base: Base.AsyncIterator
        let _predicate: (Base.Element) async throws -> Bool
        var _hasFailed: Bool = false

        mutating func next() async throws -> Base.Element? { return try await _nextUnlessFailed() }

        mutating func _advance() async throws -> Base.Element? {
            while let element = try await _base.next() {
                if try await _predicate(element) { return .some(element) }
            }
            return nil
        }
    }
}

struct AsyncThrowingPrefixWhileSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _predicate: (Base.Element) async throws -> Bool

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _predicate: _predicate) }

    struct Iterator: _EndingAtError {
        var _base: Base.AsyncIterator
        let _predicate: (Base.Element) async throws -> Bool
        var _hasEnded: Bool = false
        var _hasFailed: Bool = false

        mutating func next() async throws -> Base.Element? { return try await _nextUnlessFailed() }

        mutating func _advance() async throws -> Base.Element? {
            if !_hasEnded, let element = try await _base.next(), try await _predicate(element) { return .some(element) }
            _hasEnded = true
            return nil
        }
    }
}

struct AsyncThrowingDropWhileSequence<Base: AsyncSequence>: AsyncSequence {
    typealias Element = Base.Element

    let _base: Base
    let _predicate: (Base.Element) async throws -> Bool

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _predicate: _predicate) }

    struct Iterator: _EndingAtError {
        var _base: Base.AsyncIterator
        let _predicate: (Base.Element) async throws -> Bool
        var _isDropping: Bool = true
        var _hasFailed: Bool = false

        mutating func next() async throws -> Base.Element? { return try await _nextUnlessFailed() }

        mutating func _advance() async throws -> Base.Element? {
            while let element = try await _base.next() {
                if _isDropping { _isDropping = try await _predicate(element) }
                if !_isDropping { return .some(element) }
            }
            return nil
        }
    }
}

struct AsyncThrowingFlatMapSequence<Base: AsyncSequence, Segment: AsyncSequence>: AsyncSequence {
    typealias Element = Segment.Element

    let _base: Base
    let _transform: (Base.Element) async throws -> Segment

    func makeAsyncIterator() -> Iterator { return Iterator(_base: _base.makeAsyncIterator(), _transform: _transform) }

    struct Iterator: _EndingAtError {
        var _base: Base.AsyncIterator
        let _transform: (Base.Element) async throws -> Segment
        var _segment: Segment.AsyncIterator? = nil
        var _hasFailed: Bool = false

        mutating func next() async throws -> Segment.Element? { return try await _nextUnlessFailed() }

        mutating func _advance() async throws -> Segment.Element? {
            while true {
                if let element = try await _segment?.next() { return .some(element) }
                _segment = nil
                guard let element = try await _base.next() else { return nil }
                _segment = try await _transform(element).makeAsyncIterator()
            }
        }
    }
}
