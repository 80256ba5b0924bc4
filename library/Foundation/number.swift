// `NSNumber`: any built-in number or Boolean as an object.

enum _Number {
    case bool(Bool)
    case signed(Int)
    /// Only for what `Int` cannot hold.
    case unsigned(UInt)
    case float(Float)
    case double(Double)
}

protocol _NumberValue: _Bridgeable {
    var _number: _Number { get }
    init?(exactly number: NSNumber)
}

class NSNumber: NSObject, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral, ExpressibleByBooleanLiteral,
    _BridgingObject
{
    let _value: _Number

    init(_value: _Number) {
        self._value = _value
        super.init()
    }

    convenience init<T: _NumberValue>(value: T) { self.init(_value: value._number) }
    required convenience init(integerLiteral value: Int) { self.init(value: value) }
    required convenience init(floatLiteral value: Double) { self.init(value: value) }
    required convenience init(booleanLiteral value: Bool) { self.init(value: value) }

    static func _bridging(_ value: Any) -> AnyObject? {
        if let decimal = value as? Decimal { return NSDecimalNumber(decimal: decimal) }
        return (value as? any _NumberValue).map { NSNumber(_value: $0._number) }
    }

    var doubleValue: Double {
        switch _value {
        case .bool(let value): return value ? 1 : 0
        case .signed(let value): return Double(value)
        case .unsigned(let value): return Double(value)
        case .float(let value): return Double(value)
        case .double(let value): return value
        }
    }

    var floatValue: Float { return Float(doubleValue) }
    var boolValue: Bool { return doubleValue != 0 }
    var stringValue: String { return description }
    var intValue: Int { return Int(truncating: self) }
    var int8Value: Int8 { return Int8(truncating: self) }
    var int16Value: Int16 { return Int16(truncating: self) }
    var int32Value: Int32 { return Int32(truncating: self) }
    var int64Value: Int64 { return Int64(truncating: self) }
    var uintValue: UInt { return UInt(truncating: self) }
    var uint8Value: UInt8 { return UInt8(truncating: self) }
    var uint16Value: UInt16 { return UInt16(truncating: self) }
    var uint32Value: UInt32 { return UInt32(truncating: self) }
    var uint64Value: UInt64 { return UInt64(truncating: self) }

    /// Objective-C's code for the type that holds the value.
    var objCType: UnsafePointer<CChar> {
        return NSNumber._typeCodes.withUnsafeBufferPointer { $0.baseAddress! + 2 * _caseIndex(_value) }
    }

    /// One for each case of `_Number`. It is never changed or freed, so a pointer into it stays valid.
    static let _typeCodes: ContiguousArray<CChar> = "c\0q\0Q\0f\0d".utf8CString

    func compare(_ other: NSNumber) -> ComparisonResult {
        if let left = Int(exactly: self), let right = Int(exactly: other) {
            return ComparisonResult(_comparing: left, right)
        }
        if let left = UInt(exactly: self), let right = UInt(exactly: other) {
            return ComparisonResult(_comparing: left, right)
        }
        return ComparisonResult(_comparing: doubleValue, other.doubleValue)
    }

    func isEqual(to other: NSNumber) -> Bool { return compare(other) == .orderedSame }
    override func isEqual(_ object: Any?) -> Bool { return (object as? NSNumber).map { isEqual(to: $0) } ?? false }
    override var hash: Int { return doubleValue.hashValue }

    override var description: String {
        switch _value {
        case .bool, .signed: return intValue.description
        case .unsigned(let value): return value.description
        case .float(let value): return value.description
        case .double(let value): return value.description
        }
    }
}

class NSDecimalNumber: NSNumber {
    let decimalValue: Decimal

    init(decimal: Decimal) {
        decimalValue = decimal
        super.init(_value: Int(decimal.description)?._number ?? .double(Double(decimal.description) ?? Double.nan))
    }

    convenience init(string: String?) { self.init(decimal: string.flatMap { Decimal(string: $0) } ?? Decimal.nan) }
    required convenience init(integerLiteral value: Int) { self.init(decimal: Decimal(value)) }
    required convenience init(floatLiteral value: Double) { self.init(decimal: Decimal(value)) }
    required convenience init(booleanLiteral value: Bool) { self.init(decimal: Decimal(value ? 1 : 0)) }

    override var description: String { return decimalValue.description }
}

extension Decimal: _Bridgeable {
    init?(_bridged object: AnyObject) {
        guard let number = object as? NSDecimalNumber else { return nil }
        self = number.decimalValue
    }
}

extension _NumberValue {
    init?(_bridged object: AnyObject) {
        guard let number = object as? NSNumber else { return nil }
        self.init(exactly: number)
    }
}

extension _BuiltinInteger {
    var _number: _Number { return Int(exactly: self).map { _Number.signed($0) } ?? .unsigned(UInt(self)) }

    init(truncating number: NSNumber) {
        let whole: Double = number.doubleValue._trunc()
        self = UInt(exactly: number).map { Self(truncatingIfNeeded: $0) }
            ?? Self(truncatingIfNeeded: Int(exactly: number) ?? Int(exactly: whole) ?? Int.min)
    }

    init?(exactly number: NSNumber) {
        switch number._value {
        case .signed(let value): self.init(exactly: value)
        case .unsigned(let value): self.init(exactly: value)
        default: self.init(exactly: number.doubleValue)
        }
    }
}

extension _BuiltinFloat {
    init(truncating number: NSNumber) { self = Self(number.doubleValue) }

    init?(exactly number: NSNumber) {
        switch number._value {
        case .signed(let value): self.init(exactly: value)
        case .unsigned(let value): self.init(exactly: value)
        default: if number.doubleValue.isNaN { self.init(truncating: number) } else {
            self.init(exactly: number.doubleValue)
        }
        }
    }
}

extension Int: _NumberValue {}
extension Int8: _NumberValue {}
extension Int16: _NumberValue {}
extension Int32: _NumberValue {}
extension Int64: _NumberValue {}
extension UInt: _NumberValue {}
extension UInt8: _NumberValue {}
extension UInt16: _NumberValue {}
extension UInt32: _NumberValue {}
extension UInt64: _NumberValue {}

extension Double: _NumberValue {
    var _number: _Number { return .double(self) }
}

extension Float: _NumberValue {
    var _number: _Number { return .float(self) }
}

extension Bool: _NumberValue {
    var _number: _Number { return .bool(self) }

    init(truncating number: NSNumber) { self = number.boolValue }

    init?(exactly number: NSNumber) {
        guard number.doubleValue == 0 || number.doubleValue == 1 else { return nil }
        self = number.boolValue
    }
}
