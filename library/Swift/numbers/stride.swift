// `Strideable` and `stride`.

protocol Strideable<Stride>: Comparable {
    associatedtype Stride: SignedNumeric, Comparable
    func distance(to other: Self) -> Stride
    func advanced(by amount: Stride) -> Self

    /// The next value. The caller knows that there is one.
    func _successor() -> Self
    /// The value `count` strides from `start`, given that this is the one before; nil on overflow.
    func _step(from start: Self, by stride: Stride, count: Int) -> Self?
}

extension Strideable {
    static func < (lhs: Self, rhs: Self) -> Bool { return lhs.distance(to: rhs) > 0 }

    func _successor() -> Self { return advanced(by: 1) }
    func _step(from start: Self, by stride: Stride, count: Int) -> Self? { return advanced(by: stride) }
}

func stride<T: Strideable>(from start: T, to end: T, by stride: T.Stride) -> StrideTo<T> {
    _trapIf(stride == 0, "precondition", "Stride size must not be zero")
    return StrideTo<T>(_start: start, _end: end, _stride: stride)
}

func stride<T: Strideable>(from start: T, through end: T, by stride: T.Stride) -> StrideThrough<T> {
    _trapIf(stride == 0, "precondition", "Stride size must not be zero")
    return StrideThrough<T>(_start: start, _end: end, _stride: stride)
}

struct StrideTo<Element: Strideable>: Sequence {
    let _start: Element
    let _end: Element
    let _stride: Element.Stride

    func makeIterator() -> _StrideIterator<Element> {
        return _StrideIterator<Element>(
            _start: _start, _end: _end, _stride: _stride, _includesEnd: false, _next: _start, _count: 0)
    }
}

struct StrideThrough<Element: Strideable>: Sequence {
    let _start: Element
    let _end: Element
    let _stride: Element.Stride

    func makeIterator() -> _StrideIterator<Element> {
        return _StrideIterator<Element>(
            _start: _start, _end: _end, _stride: _stride, _includesEnd: true, _next: _start, _count: 0)
    }
}

struct _StrideIterator<Element: Strideable>: IteratorProtocol {
    let _start: Element
    let _end: Element
    let _stride: Element.Stride
    let _includesEnd: Bool
    var _next: Element?
    var _count: Int

    mutating func next() -> Element? {
        guard let value = _next else { return nil }
        let isBeforeEnd: Bool = _stride > 0 ? value < _end : value > _end
        if !isBeforeEnd && !(_includesEnd && value == _end) { return nil }
        _count &+= 1
        _next = value._step(from: _start, by: _stride, count: _count)
        return value
    }
}
