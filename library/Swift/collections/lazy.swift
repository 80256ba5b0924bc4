// Lazy sequences, which compute each element when it is asked for.

protocol LazySequenceProtocol: Sequence {
    associatedtype Elements: Sequence = Self where Elements.Element == Element
    var elements: Elements { get }
}

extension Sequence {
    var lazy: LazySequence<Self> { return LazySequence<Self>(_base: self) }
}

extension LazySequenceProtocol where Elements == Self {
    var elements: Self { return self }
}

extension LazySequenceProtocol where Elements: LazySequenceProtocol {
    var lazy: Elements { return elements }
}

extension LazySequenceProtocol {
    var lazy: LazySequence<Elements> { return LazySequence<Elements>(_base: elements) }

    func map<T>(_ transform: @escaping (Element) -> T) -> LazyMapSequence<Elements, T> {
        return LazyMapSequence<Elements, T>(_base: elements, _transform: transform)
    }

    func filter(_ isIncluded: @escaping (Element) -> Bool) -> LazyFilterSequence<Elements> {
        return LazyFilterSequence<Elements>(_base: elements, _predicate: isIncluded)
    }

    func compactMap<T>(
        _ transform: @escaping (Element) -> T?
    ) -> LazyMapSequence<LazyFilterSequence<LazyMapSequence<Elements, T?>>, T> {
        let all: LazyMapSequence<Elements, T?> = LazyMapSequence<Elements, T?>(_base: elements, _transform: transform)
        let present = LazyFilterSequence<LazyMapSequence<Elements, T?>>(_base: all, _predicate: { $0 != nil })
        return LazyMapSequence<LazyFilterSequence<LazyMapSequence<Elements, T?>>, T>(
            _base: present, _transform: { $0! })
    }

    func flatMap<S: Sequence>(
        _ transform: @escaping (Element) -> S
    ) -> LazySequence<FlattenSequence<LazyMapSequence<Elements, S>>> {
        let parts: LazyMapSequence<Elements, S> = LazyMapSequence<Elements, S>(_base: elements, _transform: transform)
        return FlattenSequence<LazyMapSequence<Elements, S>>(_base: parts).lazy
    }

    @_disfavoredOverload func flatMap<T>(
        _ transform: @escaping (Element) -> T?
    ) -> LazyMapSequence<LazyFilterSequence<LazyMapSequence<Elements, T?>>, T> {
        return compactMap(transform)
    }

    func prefix(while predicate: @escaping (Element) -> Bool) -> LazyPrefixWhileSequence<Elements> {
        return LazyPrefixWhileSequence<Elements>(_base: elements, _predicate: predicate)
    }

    func drop(while predicate: @escaping (Element) -> Bool) -> LazyDropWhileSequence<Elements> {
        return LazyDropWhileSequence<Elements>(_base: elements, _predicate: predicate)
    }
}

extension LazySequenceProtocol where Element: Sequence {
    func joined() -> LazySequence<FlattenSequence<Elements>> { return FlattenSequence<Elements>(_base: elements).lazy }
}

struct LazySequence<Base: Sequence>: LazySequenceProtocol {
    typealias Element = Base.Element
    typealias Elements = Base
    let _base: Base

    var elements: Base { return _base }
    var underestimatedCount: Int { return _base.underestimatedCount }
    func _knownToContain(_ element: Base.Element) -> Bool? { return _base._knownToContain(element) }
    func makeIterator() -> Base.Iterator { return _base.makeIterator() }
}

struct LazyMapSequence<Base: Sequence, Element>: LazySequenceProtocol {
    let _base: Base
    let _transform: (Base.Element) -> Element

    var underestimatedCount: Int { return _base.underestimatedCount }

    func map<T>(_ transform: @escaping (Element) -> T) -> LazyMapSequence<Base, T> {
        let first: (Base.Element) -> Element = _transform
        return LazyMapSequence<Base, T>(_base: _base, _transform: { transform(first($0)) })
    }

    func makeIterator() -> _MapIterator<Base.Iterator, Element> {
        return _MapIterator<Base.Iterator, Element>(_base: _base.makeIterator(), _transform: _transform)
    }
}

struct _MapIterator<Base: IteratorProtocol, Element>: IteratorProtocol {
    var _base: Base
    let _transform: (Base.Element) -> Element

    mutating func next() -> Element? {
        guard let element = _base.next() else { return nil }
        return .some(_transform(element))
    }
}

struct LazyFilterSequence<Base: Sequence>: LazySequenceProtocol {
    typealias Element = Base.Element
    let _base: Base
    let _predicate: (Base.Element) -> Bool

    var underestimatedCount: Int { return 0 }
    func _knownToContain(_ element: Base.Element) -> Bool? {
        return _predicate(element) ? _base._knownToContain(element) : false
    }

    func filter(_ isIncluded: @escaping (Base.Element) -> Bool) -> LazyFilterSequence<Base> {
        let first: (Base.Element) -> Bool = _predicate
        return LazyFilterSequence<Base>(_base: _base, _predicate: { first($0) && isIncluded($0) })
    }

    func makeIterator() -> _FilterIterator<Base.Iterator> {
        return _FilterIterator<Base.Iterator>(_base: _base.makeIterator(), _predicate: _predicate)
    }
}

struct _FilterIterator<Base: IteratorProtocol>: IteratorProtocol {
    var _base: Base
    let _predicate: (Base.Element) -> Bool

    mutating func next() -> Base.Element? {
        while let element = _base.next() {
            if _predicate(element) { return .some(element) }
        }
        return nil
    }
}

struct LazyPrefixWhileSequence<Base: Sequence>: LazySequenceProtocol {
    typealias Element = Base.Element
    let _base: Base
    let _predicate: (Base.Element) -> Bool

    var underestimatedCount: Int { return 0 }

    func makeIterator() -> _PrefixWhileIterator<Base.Iterator> {
        return _PrefixWhileIterator<Base.Iterator>(_base: _base.makeIterator(), _predicate: _predicate, _isDone: false)
    }
}

struct _PrefixWhileIterator<Base: IteratorProtocol>: IteratorProtocol {
    var _base: Base
    let _predicate: (Base.Element) -> Bool
    var _isDone: Bool

    mutating func next() -> Base.Element? {
        if _isDone { return nil }
        if let element = _base.next(), _predicate(element) { return .some(element) }
        _isDone = true
        return nil
    }
}

struct LazyDropWhileSequence<Base: Sequence>: LazySequenceProtocol {
    typealias Element = Base.Element
    let _base: Base
    let _predicate: (Base.Element) -> Bool

    var underestimatedCount: Int { return 0 }

    func makeIterator() -> _DropWhileIterator<Base.Iterator> {
        return _DropWhileIterator<Base.Iterator>(_base: _base.makeIterator(), _predicate: _predicate, _isDropping: true)
    }
}

struct _DropWhileIterator<Base: IteratorProtocol>: IteratorProtocol {
    var _base: Base
    let _predicate: (Base.Element) -> Bool
    var _isDropping: Bool

    mutating func next() -> Base.Element? {
        while let element = _base.next() {
            if _isDropping && _predicate(element) { continue }
            _isDropping = false
            return .some(element)
        }
        return nil
    }
}
