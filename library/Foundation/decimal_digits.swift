// The whole numbers behind `Decimal`, by the schoolbook methods.

/// A number that is not negative, as decimal digits from the lowest up, with no zero at the top.
struct _Digits: Comparable, Hashable {
    var digits: [UInt8] = []

    /// The largest that fits in 128 bits.
    static let limit: _Digits = _Digits(text: "340282366920938463463374607431768211455")

    init() {}

    /// From decimal digits, the highest first.
    init(text: String) {
        for byte in text.utf8 { shift(in: byte - 0x30) }
    }

    var isZero: Bool { return digits.isEmpty }
    var text: String { return isZero ? "0" : String(decoding: digits.reversed().map { $0 + 0x30 }, as: UTF8.self) }

    /// How many digits would fit in the 16-bit words of the 128 bits that it leaves unused.
    var spareDigits: Int {
        var (rest, spareWords): (_Digits, Double) = (self, 8)
        while !rest.isZero { (rest, spareWords) = (rest / _Digits(text: "65536"), spareWords - 1) }
        return Int(spareWords * log10(65536.0))
    }

    /// Multiplies by ten and adds `digit`.
    mutating func shift(in digit: UInt8) {
        if digit != 0 || !isZero { digits.insert(digit, at: 0) }
    }

    /// Divides by ten, and gives the remainder.
    mutating func shiftOut() -> UInt8 { return isZero ? 0 : digits.removeFirst() }

    func timesTen(to power: Int) -> _Digits {
        var result: _Digits = self
        for _ in 0..<power { result.shift(in: 0) }
        return result
    }

    func digit(_ place: Int) -> Int { return place < digits.count ? Int(digits[place]) : 0 }

    /// From the sum in each place, which may be negative or more than nine as long as the total is not negative.
    init(sums: [Int]) {
        var carry: Int = 0
        for sum in sums {
            let digit: Int = ((sum + carry) % 10 + 10) % 10
            digits.append(UInt8(digit))
            carry = (sum + carry - digit) / 10
        }
        while digits.last == 0 { digits.removeLast() }
    }

    static func < (a: _Digits, b: _Digits) -> Bool {
        if a.digits.count != b.digits.count { return a.digits.count < b.digits.count }
        return a.digits.reversed().lexicographicallyPrecedes(b.digits.reversed())
    }

    static func + (a: _Digits, b: _Digits) -> _Digits {
        return _Digits(sums: (0...Swift.max(a.digits.count, b.digits.count)).map { a.digit($0) + b.digit($0) })
    }

    /// `a` must not be the smaller.
    static func - (a: _Digits, b: _Digits) -> _Digits {
        return _Digits(sums: (0..<a.digits.count).map { a.digit($0) - b.digit($0) })
    }

    static func * (a: _Digits, b: _Digits) -> _Digits {
        var sums: [Int] = [Int](repeating: 0, count: a.digits.count + b.digits.count)
        for i in 0..<a.digits.count {
            for j in 0..<b.digits.count { sums[i + j] += a.digit(i) * b.digit(j) }
        }
        return _Digits(sums: sums)
    }

    static func / (a: _Digits, b: _Digits) -> _Digits {
        var (quotient, rest): (_Digits, _Digits) = (_Digits(), _Digits())
        for digit in a.digits.reversed() {
            rest.shift(in: digit)
            var times: UInt8 = 0
            while rest >= b { (rest, times) = (rest - b, times + 1) }
            quotient.shift(in: times)
        }
        return quotient
    }
}
