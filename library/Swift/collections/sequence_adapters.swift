// Sequences that wrap other sequences or closures.

extension Sequence {
    func enumerated() -> EnumeratedSequence<Self> { return EnumeratedSequence<Self>(_base: self) }

    func prefix(_ maxLength: Int) -> PrefixSequence<Self> {
        return PrefixSequence<Self>(_base: self, _maxLength: _limit(maxLength, to: Int.max))
    }

    func dropFirst(_ count: Int = 1) -> DropFirstSequence<Self> {
        return DropFirstSequence<Self>(_base: self, _limit: _limit(count, to: Int.max))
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

struct _EnumeratedIterator<Base: IteratorProtocol>: IteratorProtocol {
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

    func makeIterator() -> _ZipIterator<A.Iterator, B.Iterator> {
        return _ZipIterator<A.Iterator, B.Iterator>(
            _first: _sequence1.makeIterator(), _second: _sequence2.makeIterator())
    }
}

struct _ZipIterator<A: IteratorProtocol, B: IteratorProtocol>: IteratorProtocol {
    var _first: A
    var _second: B

    mutating func next() -> (A.Element, B.Element)? {
        guard let first = _first.next(), let second = _second.next() else { return nil }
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

// MARK: Joining

extension Sequence where Element: Sequence {
    func joined() -> FlattenSequence<Self> { return FlattenSequence<Self>(_base: self) }

    func joined(separator: [Element.Element]) -> [Element.Element] {
        var result: [Element.Element] = []
        var isFirst: Bool = true
        for part in self {
            if !isFirst { result.append(contentsOf: separator) }
            result.append(contentsOf: part)
            isFirst = false
        }
        return result
    }
}

struct FlattenSequence<Base: Sequence>: Sequence where Base.Element: Sequence {
    typealias Element = Base.Element.Element
    let _base: Base

    var count: Int { return _toArray().count }

    func makeIterator() -> _FlattenIterator<Base> {
        return _FlattenIterator<Base>(_outer: _base.makeIterator(), _inner: nil)
    }
}

struct _FlattenIterator<Base: Sequence>: IteratorProtocol where Base.Element: Sequence {
    var _outer: Base.Iterator
    var _inner: Base.Element.Iterator?

    mutating func next() -> Base.Element.Element? {
        while true {
            if _inner != nil {
                if let element = _inner!.next() { return .some(element) }
            }
            guard let part = _outer.next() else { return nil }
            _inner = .some(part.makeIterator())
        }
    }
}

// MARK: Closures as sequences

struct AnyIterator<Element>: IteratorProtocol, Sequence {
    let _next: () -> Element?

    init(_ body: @escaping () -> Element?) { _next = body }

    init<I: IteratorProtocol>(_ base: I) where I.Element == Element {
        var iterator: I = base
        _next = { () -> Element? in iterator.next() }
    }

    func next() -> Element? { return _next() }
    func makeIterator() -> AnyIterator<Element> { return self }
}

struct AnySequence<Element>: Sequence {
    let _makeIterator: () -> AnyIterator<Element>

    init<S: Sequence>(_ base: S) where S.Element == Element {
        _makeIterator = { () -> AnyIterator<Element> in AnyIterator<Element>(base.makeIterator()) }
    }

    init<I: IteratorProtocol>(_ makeIterator: @escaping () -> I) where I.Element == Element {
        _makeIterator = { () -> AnyIterator<Element> in AnyIterator<Element>(makeIterator()) }
    }

    func makeIterator() -> AnyIterator<Element> { return _makeIterator() }
}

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

struct IteratorSequence<Base: IteratorProtocol>: Sequence {
    typealias Element = Base.Element
    let _base: Base

    init(_ base: Base) { _base = base }
    func makeIterator() -> Base { return _base }
}
