// `Strideable` and `stride`.

protocol Strideable<Stride>: Comparable {
    associatedtype Stride: SignedNumeric, Comparable
    func distance(to other: Self) -> Stride
    func advanced(by amount: Stride) -> Self

    /// The next value. The caller knows that there is one.
    func _successor() -> Self
    /// The value `count` strides from `start`, given that this is the one before.
    func _step(from start: Self, by stride: Stride, count: Int) -> Self
    /// How many values a stride from here has, if that can be told without taking the steps.
    func _strideCount(to end: Self, by stride: Stride, includingEnd: Bool) -> Int?
}

extension Strideable {
    static func < (lhs: Self, rhs: Self) -> Bool { return lhs.distance(to: rhs) > 0 }
    static func == (lhs: Self, rhs: Self) -> Bool { return lhs.distance(to: rhs) == 0 }

    func _successor() -> Self { return advanced(by: 1) }
    func _step(from start: Self, by stride: Stride, count: Int) -> Self { return advanced(by: stride) }
    func _strideCount(to end: Self, by stride: Stride, includingEnd: Bool) -> Int? { return nil }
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

    func makeIterator() -> StrideToIterator<Element> {
        return StrideToIterator<Element>(_steps: _Steps<Element>(_start, _end, by: _stride, includingEnd: false))
    }
}

struct StrideThrough<Element: Strideable>: Sequence {
    let _start: Element
    let _end: Element
    let _stride: Element.Stride

    func makeIterator() -> StrideThroughIterator<Element> {
        return StrideThroughIterator<Element>(_steps: _Steps<Element>(_start, _end, by: _stride, includingEnd: true))
    }
}

struct StrideToIterator<Element: Strideable>: IteratorProtocol {
    var _steps: _Steps<Element>

    mutating func next() -> Element? { return _steps.next(includingEnd: false) }
}

struct StrideThroughIterator<Element: Strideable>: IteratorProtocol {
    var _steps: _Steps<Element>

    mutating func next() -> Element? { return _steps.next(includingEnd: true) }
}

struct _Steps<Element: Strideable> {
    let start: Element
    let end: Element
    let stride: Element.Stride
    /// Counting the trips gives a loop a bound that the optimiser can read, and no integer has to be kept from overflowing.
    let total: Int?
    var pending: Element
    var count: Int

    @inline(__always)
    init(_ start: Element, _ end: Element, by stride: Element.Stride, includingEnd: Bool) {
        (self.start, self.end, self.stride, pending, count) = (start, end, stride, start, 0)
        total = start._strideCount(to: end, by: stride, includingEnd: includingEnd)
    }

    @inline(__always)
    mutating func next(includingEnd: Bool) -> Element? {
        let value: Element = pending
        if let total = total {
            if count >= total { return nil }
        } else {
            let isBeforeEnd: Bool = stride > 0 ? value < end : value > end
            if !isBeforeEnd {
                // No step is taken from the end, so a count of -1 says that it has been given.
                if !includingEnd || count < 0 || value != end { return nil }
                count = -1
                return value
            }
        }
        count &+= 1
        pending = value._step(from: start, by: stride, count: count)
        return value
    }
}

// A stride shows only its type.

extension StrideTo: CustomDebugStringConvertible {
    var debugDescription: String { return _debugDescribe(Self.self) }
}

extension StrideThrough: CustomDebugStringConvertible {
    var debugDescription: String { return _debugDescribe(Self.self) }
}
