// Sequences that wrap other sequences or closures.

extension Sequence {
    func enumerated() -> EnumeratedSequence<Self> { return EnumeratedSequence<Self>(_base: self) }

    func prefix(_ maxLength: Int) -> PrefixSequence<Self> {
        return PrefixSequence<Self>(_base: self, _maxLength: _limit(maxLength, to: Int.max))
    }

    func dropFirst(_ count: Int = 1) -> DropFirstSequence<Self> {
        return DropFirstSequence<Self>(_base: self, _limit: _limit(count, to: Int.max))
    }

    func drop(while predicate: (Element) throws -> Bool) rethrows -> DropWhileSequence<Self> {
        var iterator: Iterator = makeIterator()
        var pending: Element? = iterator.next()
        while let element = pending, try predicate(element) { pending = iterator.next() }
        return DropWhileSequence<Self>(_rest: _ResumedIterator<Iterator>(_base: iterator, _pending: pending))
    }
}

struct EnumeratedSequence<Base: Sequence>: Sequence {
    typealias Element = (offset: Int, element: Base.Element)
    let _base: Base

    var underestimatedCount: Int { return _base.underestimatedCount }

    func makeIterator() -> _EnumeratedIterator<Base.Iterator> {
        return _EnumeratedIterator<Base.Iterator>(_base: _base.makeIterator(), _count: 0)
    }
}

struct _EnumeratedIterator<Base: IteratorProtocol>: IteratorProtocol, Sequence {
    var _base: Base
    var _count: Int

    mutating func next() -> (offset: Int, element: Base.Element)? {
        guard let element = _base.next() else { return nil }
        let offset: Int = _count
        _count = offset &+ 1
        return (offset: offset, element: element)
    }
}

func zip<A: Sequence, B: Sequence>(_ first: A, _ second: B) -> Zip2Sequence<A, B> {
    return Zip2Sequence<A, B>(_sequence1: first, _sequence2: second)
}

struct Zip2Sequence<A: Sequence, B: Sequence>: Sequence {
    typealias Element = (A.Element, B.Element)
    let _sequence1: A
    let _sequence2: B

    var underestimatedCount: Int { return _lesser(_sequence1.underestimatedCount, _sequence2.underestimatedCount) }

    func makeIterator() -> _ZipIterator<A.Iterator, B.Iterator> {
        return _ZipIterator<A.Iterator, B.Iterator>(
            _first: _sequence1.makeIterator(), _second: _sequence2.makeIterator(), _isDone: false)
    }
}

struct _ZipIterator<A: IteratorProtocol, B: IteratorProtocol>: IteratorProtocol {
    var _first: A
    var _second: B
    var _isDone: Bool

    mutating func next() -> (A.Element, B.Element)? {
        guard !_isDone, let first = _first.next(), let second = _second.next() else {
            _isDone = true
            return nil
        }
        return (first, second)
    }
}

struct PrefixSequence<Base: Sequence>: Sequence {
    typealias Element = Base.Element
    let _base: Base
    let _maxLength: Int

    func makeIterator() -> _PrefixIterator<Base.Iterator> {
        return _PrefixIterator<Base.Iterator>(_base: _base.makeIterator(), _remaining: _maxLength)
    }
}

struct _PrefixIterator<Base: IteratorProtocol>: IteratorProtocol {
    var _base: Base
    var _remaining: Int

    mutating func next() -> Base.Element? {
        if _remaining == 0 { return nil }
        _remaining &-= 1
        return _base.next()
    }
}

struct DropFirstSequence<Base: Sequence>: Sequence {
    typealias Element = Base.Element
    let _base: Base
    let _limit: Int

    func makeIterator() -> Base.Iterator {
        var iterator: Base.Iterator = _base.makeIterator()
        for _ in 0..<_limit {
            if iterator.next() == nil { break }
        }
        return iterator
    }
}

struct DropWhileSequence<Base: Sequence>: Sequence {
    typealias Element = Base.Element
    let _rest: _ResumedIterator<Base.Iterator>

    func makeIterator() -> _ResumedIterator<Base.Iterator> { return _rest }
}

/// An iterator, and an element that has been taken from it already.
struct _ResumedIterator<Base: IteratorProtocol>: IteratorProtocol {
    var _base: Base
    var _pending: Base.Element?

    mutating func next() -> Base.Element? {
        guard let element = _pending else { return nil }
        _pending = _base.next()
        return .some(element)
    }
}

// MARK: Closures as sequences

struct UnfoldSequence<Element, State>: IteratorProtocol, Sequence {
    var _state: State
    let _next: (inout State) -> Element?
    var _isDone: Bool

    mutating func next() -> Element? {
        if _isDone { return nil }
        let step: (inout State) -> Element? = _next
        let element: Element? = step(&_state)
        _isDone = element == nil
        return element
    }

    func makeIterator() -> UnfoldSequence<Element, State> { return self }
}

func sequence<T, State>(state: State, next: @escaping (inout State) -> T?) -> UnfoldSequence<T, State> {
    return UnfoldSequence<T, State>(_state: state, _next: next, _isDone: false)
}

/// The state is the latest element, and whether it is still to be returned.
typealias UnfoldFirstSequence<T> = UnfoldSequence<T, (T?, Bool)>

func sequence<T>(first: T, next: @escaping (T) -> T?) -> UnfoldFirstSequence<T> {
    let start: (T?, Bool) = (.some(first), true)
    return sequence(state: start, next: { (state: inout (T?, Bool)) -> T? in
        if state.1 { state.1 = false } else { state.0 = next(state.0!) }
        return state.0
    })
}

struct IteratorSequence<Base: IteratorProtocol>: IteratorProtocol, Sequence {
    typealias Element = Base.Element
    var _base: Base

    init(_ base: Base) { _base = base }
    mutating func next() -> Base.Element? { return _base.next() }
}

typealias EnumeratedIterator<Base: Sequence> = EnumeratedSequence<Base>.Iterator
