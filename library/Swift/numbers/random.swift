// Random numbers. The algorithms draw from a generator as Swift's do, so a program with its own
// seeded generator gets the same values.

protocol RandomNumberGenerator {
    mutating func next() -> UInt64
}

@_extern("random") func _random() -> UInt64

struct SystemRandomNumberGenerator: RandomNumberGenerator {
    init() {}
    mutating func next() -> UInt64 { return _random() }
}

extension RandomNumberGenerator {
    @_disfavoredOverload mutating func next<T: FixedWidthInteger & UnsignedInteger>() -> T { return _bits() }

    /// One draw for each word of `T`, lowest first.
    mutating func _bits<T: FixedWidthInteger>() -> T {
        let first: UInt64 = next()
        var result: T = T(truncatingIfNeeded: first)
        var filled: Int = 64
        while filled < T.bitWidth {
            let word: UInt64 = next()
            result |= T(truncatingIfNeeded: word) &<< T(truncatingIfNeeded: filled)
            filled &+= 64
        }
        return result
    }

    /// Lemire's nearly divisionless method.
    mutating func next<T: FixedWidthInteger & UnsignedInteger>(upperBound: T) -> T {
        _trapIf(upperBound == 0, "precondition", "upperBound cannot be zero")
        while true {
            let draw: T = _bits()
            let low: T = draw &* upperBound
            if low >= upperBound || low >= (~upperBound &+ 1) % upperBound {
                return draw.multipliedFullWidth(by: upperBound).high
            }
        }
    }
}

extension FixedWidthInteger {
    static func random<G: RandomNumberGenerator>(in range: Range<Self>, using generator: inout G) -> Self {
        _trapIf(range.isEmpty, "precondition", "Can't get random value with an empty range")
        let width: Magnitude = Magnitude(truncatingIfNeeded: range.upperBound &- range.lowerBound)
        return range.lowerBound &+ Self(truncatingIfNeeded: generator.next(upperBound: width))
    }

    static func random<G: RandomNumberGenerator>(in range: ClosedRange<Self>, using generator: inout G) -> Self {
        let width: Magnitude = Magnitude(truncatingIfNeeded: range.upperBound &- range.lowerBound &+ 1)
        if width == 0 { return generator._bits() }
        return range.lowerBound &+ Self(truncatingIfNeeded: generator.next(upperBound: width))
    }

    static func random(in range: Range<Self>) -> Self {
        var generator: SystemRandomNumberGenerator = SystemRandomNumberGenerator()
        return Self.random(in: range, using: &generator)
    }

    static func random(in range: ClosedRange<Self>) -> Self {
        var generator: SystemRandomNumberGenerator = SystemRandomNumberGenerator()
        return Self.random(in: range, using: &generator)
    }
}

extension BinaryFloatingPoint where RawSignificand: FixedWidthInteger {
    /// How many evenly spaced values a draw from zero up to one can give.
    static var _randomSteps: UInt64 { return UInt64(2) << Self.significandBitCount }

    static func _interpolate(_ lower: Self, _ upper: Self, step: UInt64) -> Self {
        _trapIf(!(upper - lower).isFinite, "precondition", "There is no uniform distribution on an infinite range")
        let unit: Self = Self(step) / Self(Self._randomSteps)
        return (upper - lower) * unit + lower
    }

    static func random<G: RandomNumberGenerator>(in range: Range<Self>, using generator: inout G) -> Self {
        _trapIf(range.isEmpty, "precondition", "Can't get random value with an empty range")
        while true {
            let bits: UInt64 = generator.next()
            let value: Self = Self._interpolate(
                range.lowerBound, range.upperBound, step: bits & (Self._randomSteps &- 1))
            if value != range.upperBound { return value }
        }
    }

    static func random<G: RandomNumberGenerator>(in range: ClosedRange<Self>, using generator: inout G) -> Self {
        let bound: UInt64 = Self._randomSteps &+ 1
        let step: UInt64
        if Self.significandBitCount < 32 {
            step = UInt64(generator.next(upperBound: UInt32(bound)))
        } else {
            step = generator.next(upperBound: bound)
        }
        if step == Self._randomSteps { return range.upperBound }
        return Self._interpolate(range.lowerBound, range.upperBound, step: step)
    }

    static func random(in range: Range<Self>) -> Self {
        var generator: SystemRandomNumberGenerator = SystemRandomNumberGenerator()
        return Self.random(in: range, using: &generator)
    }

    static func random(in range: ClosedRange<Self>) -> Self {
        var generator: SystemRandomNumberGenerator = SystemRandomNumberGenerator()
        return Self.random(in: range, using: &generator)
    }
}

extension Bool {
    static func random<G: RandomNumberGenerator>(using generator: inout G) -> Bool {
        let bits: UInt64 = generator.next()
        return bits._shiftedRight(17) & 1 == 0
    }

    static func random() -> Bool { return _random() & 1 == 0 }
}

extension Collection {
    func randomElement<G: RandomNumberGenerator>(using generator: inout G) -> Element? {
        if isEmpty { return nil }
        let offset: Int = Int.random(in: 0..<count, using: &generator)
        return .some(self[index(startIndex, offsetBy: offset)])
    }

    func randomElement() -> Element? {
        var generator: SystemRandomNumberGenerator = SystemRandomNumberGenerator()
        return randomElement(using: &generator)
    }
}

extension MutableCollection where Self: RandomAccessCollection {
    mutating func shuffle<G: RandomNumberGenerator>(using generator: inout G) {
        var remaining: Int = count
        var position: Index = startIndex
        while remaining > 1 {
            let offset: Int = Int.random(in: 0..<remaining, using: &generator)
            swapAt(position, index(position, offsetBy: offset))
            position = index(after: position)
            remaining &-= 1
        }
    }

    mutating func shuffle() {
        var generator: SystemRandomNumberGenerator = SystemRandomNumberGenerator()
        shuffle(using: &generator)
    }
}

extension Sequence {
    func shuffled<G: RandomNumberGenerator>(using generator: inout G) -> [Element] {
        var result: [Element] = _toArray()
        result.shuffle(using: &generator)
        return result
    }

    func shuffled() -> [Element] {
        var generator: SystemRandomNumberGenerator = SystemRandomNumberGenerator()
        return shuffled(using: &generator)
    }
}
