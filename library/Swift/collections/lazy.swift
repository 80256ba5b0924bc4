// Lazy sequences, which compute each element when it is asked for.

protocol LazySequenceProtocol: Sequence {}

extension Sequence {
    var lazy: LazySequence<Self> { return LazySequence<Self>(_base: self) }
}

extension LazySequenceProtocol {
    func map<T>(_ transform: @escaping (Element) -> T) -> LazyMapSequence<Self, T> {
        return LazyMapSequence<Self, T>(_base: self, _transform: transform)
    }

    func filter(_ isIncluded: @escaping (Element) -> Bool) -> LazyFilterSequence<Self> {
        return LazyFilterSequence<Self>(_base: self, _predicate: isIncluded)
    }

    func compactMap<T>(
        _ transform: @escaping (Element) -> T?
    ) -> LazyMapSequence<LazyFilterSequence<LazyMapSequence<Self, T?>>, T> {
        let all: LazyMapSequence<Self, T?> = LazyMapSequence<Self, T?>(_base: self, _transform: transform)
        let present: LazyFilterSequence<LazyMapSequence<Self, T?>> = all.filter({ (value: T?) -> Bool in value != nil })
        return present.map({ (value: T?) -> T in value! })
    }

    func flatMap<S: Sequence>(
        _ transform: @escaping (Element) -> S
    ) -> LazySequence<FlattenSequence<LazyMapSequence<Self, S>>> {
        let parts: LazyMapSequence<Self, S> = LazyMapSequence<Self, S>(_base: self, _transform: transform)
        return FlattenSequence<LazyMapSequence<Self, S>>(_base: parts).lazy
    }

    func prefix(while predicate: @escaping (Element) -> Bool) -> LazyPrefixWhileSequence<Self> {
        return LazyPrefixWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    func drop(while predicate: @escaping (Element) -> Bool) -> LazyDropWhileSequence<Self> {
        return LazyDropWhileSequence<Self>(_base: self, _predicate: predicate)
    }

    var first: Element? {
        var iterator: Iterator = makeIterator()
        return iterator.next()
    }

    var isEmpty: Bool {
        var iterator: Iterator = makeIterator()
        return iterator.next() == nil
    }

    var count: Int {
        var total: Int = 0
        for _ in self { total &+= 1 }
        return total
    }
}

extension PrefixSequence: LazySequenceProtocol where Base: LazySequenceProtocol {}
extension DropFirstSequence: LazySequenceProtocol where Base: LazySequenceProtocol {}

struct LazySequence<Base: Sequence>: LazySequenceProtocol {
    typealias Element = Base.Element
    let _base: Base

    func makeIterator() -> Base.Iterator { return _base.makeIterator() }
}

struct LazyMapSequence<Base: Sequence, Element>: LazySequenceProtocol {
    let _base: Base
    let _transform: (Base.Element) -> Element

    var underestimatedCount: Int { return _base.underestimatedCount }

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
