// `CGFloat`, points, sizes and rectangles.

/// A `Double` under another name. The checker converts each to the other where it must.
@_scalar("f64") struct CGFloat {}

extension CGFloat: _BuiltinFloat, _NumberValue, Codable {
    typealias RawSignificand = UInt
    typealias NativeType = Double

    static var pi: CGFloat { return CGFloat(Double.pi) }
    static var greatestFiniteMagnitude: CGFloat { return CGFloat(Double.greatestFiniteMagnitude) }
    static var leastNormalMagnitude: CGFloat { return CGFloat(Double.leastNormalMagnitude) }
    static var ulpOfOne: CGFloat { return CGFloat(Double.ulpOfOne) }
    static var exponentBitCount: Int { return Double.exponentBitCount }
    static var significandBitCount: Int { return Double.significandBitCount }

    init(bitPattern: UInt) { self = _bitCast(bitPattern) }
    init(from decoder: any Decoder) throws { self = CGFloat(try Double(from: decoder)) }

    var native: Double { return Double(self) }
    var bitPattern: UInt { return _bitCast(self) }
    var description: String { return native.description }
    var _number: _Number { return native._number }
    /// Unlike the other numbers, it equals only its own kind inside an `AnyHashable`.
    var _commonForm: AnyHashable? { return nil }

    func encode(to encoder: any Encoder) throws { try native.encode(to: encoder) }

    mutating func addProduct(_ lhs: CGFloat, _ rhs: CGFloat) {
        self = CGFloat(native.addingProduct(lhs.native, rhs.native))
    }
}

struct CGPoint: Equatable {
    var x: CGFloat = 0
    var y: CGFloat = 0

    static var zero: CGPoint { return CGPoint() }
}

extension CGPoint {
    init(x: Int, y: Int) { self.init(x: CGFloat(x), y: CGFloat(y)) }
}

struct CGSize: Equatable {
    var width: CGFloat = 0
    var height: CGFloat = 0

    static var zero: CGSize { return CGSize() }
}

extension CGSize {
    init(width: Int, height: Int) { self.init(width: CGFloat(width), height: CGFloat(height)) }
}

struct CGRect {
    var origin: CGPoint = CGPoint()
    var size: CGSize = CGSize()
}

extension CGRect: Equatable {
    static var zero: CGRect { return CGRect() }
    static var null: CGRect { return CGRect(x: CGFloat.infinity, y: CGFloat.infinity, width: 0, height: 0) }

    init(x: CGFloat, y: CGFloat, width: CGFloat, height: CGFloat) {
        self.init(origin: CGPoint(x: x, y: y), size: CGSize(width: width, height: height))
    }

    init(x: Int, y: Int, width: Int, height: Int) {
        self.init(origin: CGPoint(x: x, y: y), size: CGSize(width: width, height: height))
    }

    init(_minX x: CGFloat, minY y: CGFloat, maxX: CGFloat, maxY: CGFloat) {
        self = x <= maxX && y <= maxY ? CGRect(x: x, y: y, width: maxX - x, height: maxY - y) : CGRect.null
    }

    var width: CGFloat { return abs(size.width) }
    var height: CGFloat { return abs(size.height) }
    var minX: CGFloat { return origin.x + min(size.width, 0) }
    var minY: CGFloat { return origin.y + min(size.height, 0) }
    var maxX: CGFloat { return origin.x + max(size.width, 0) }
    var maxY: CGFloat { return origin.y + max(size.height, 0) }
    var midX: CGFloat { return origin.x + size.width / 2 }
    var midY: CGFloat { return origin.y + size.height / 2 }
    var isNull: Bool { return origin.x == CGFloat.infinity || origin.y == CGFloat.infinity }
    var isEmpty: Bool { return isNull || size.width == 0 || size.height == 0 }
    var standardized: CGRect { return offsetBy(dx: 0, dy: 0) }

    static func == (lhs: CGRect, rhs: CGRect) -> Bool {
        return (lhs.minX, lhs.minY, lhs.width, lhs.height) == (rhs.minX, rhs.minY, rhs.width, rhs.height)
    }

    func contains(_ point: CGPoint) -> Bool {
        return minX <= point.x && point.x < maxX && minY <= point.y && point.y < maxY
    }

    func contains(_ other: CGRect) -> Bool { return union(other) == self }
    func intersects(_ other: CGRect) -> Bool { return !intersection(other).isNull }

    func offsetBy(dx: CGFloat, dy: CGFloat) -> CGRect {
        return CGRect(x: minX + dx, y: minY + dy, width: width, height: height)
    }

    func insetBy(dx: CGFloat, dy: CGFloat) -> CGRect {
        return CGRect(_minX: minX + dx, minY: minY + dy, maxX: maxX - dx, maxY: maxY - dy)
    }

    func union(_ other: CGRect) -> CGRect {
        if isNull || other.isNull { return isNull ? other : self }
        return CGRect(
            _minX: min(minX, other.minX), minY: min(minY, other.minY),
            maxX: max(maxX, other.maxX), maxY: max(maxY, other.maxY))
    }

    func intersection(_ other: CGRect) -> CGRect {
        return CGRect(
            _minX: max(minX, other.minX), minY: max(minY, other.minY),
            maxX: min(maxX, other.maxX), maxY: min(maxY, other.maxY))
    }
}
