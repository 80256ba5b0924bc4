// The protocols of the types that can be written as literals.

protocol ExpressibleByNilLiteral {
    init(nilLiteral: ())
}

protocol ExpressibleByBooleanLiteral {
    associatedtype BooleanLiteralType = Bool
    init(booleanLiteral value: BooleanLiteralType)
}

protocol ExpressibleByIntegerLiteral {
    associatedtype IntegerLiteralType = Int
    init(integerLiteral value: IntegerLiteralType)
}

protocol ExpressibleByFloatLiteral {
    associatedtype FloatLiteralType = Double
    init(floatLiteral value: FloatLiteralType)
}

protocol ExpressibleByUnicodeScalarLiteral {
    associatedtype UnicodeScalarLiteralType
    init(unicodeScalarLiteral value: UnicodeScalarLiteralType)
}

protocol ExpressibleByExtendedGraphemeClusterLiteral: ExpressibleByUnicodeScalarLiteral {
    associatedtype ExtendedGraphemeClusterLiteralType
    init(extendedGraphemeClusterLiteral value: ExtendedGraphemeClusterLiteralType)
}

extension ExpressibleByExtendedGraphemeClusterLiteral {
    init(unicodeScalarLiteral value: ExtendedGraphemeClusterLiteralType) {
        self.init(extendedGraphemeClusterLiteral: value)
    }
}

protocol ExpressibleByStringLiteral: ExpressibleByExtendedGraphemeClusterLiteral {
    associatedtype StringLiteralType
    init(stringLiteral value: StringLiteralType)
}

extension ExpressibleByStringLiteral {
    init(extendedGraphemeClusterLiteral value: StringLiteralType) { self.init(stringLiteral: value) }
}

protocol ExpressibleByArrayLiteral {
    associatedtype ArrayLiteralElement
    init(arrayLiteral elements: ArrayLiteralElement...)
}

protocol ExpressibleByDictionaryLiteral {
    associatedtype Key
    associatedtype Value
    init(dictionaryLiteral elements: (Key, Value)...)
}

typealias BooleanLiteralType = Bool
typealias IntegerLiteralType = Int
typealias FloatLiteralType = Double
typealias StringLiteralType = String
