// `CharacterSet`: a set of Unicode scalars.

/// The first and last scalar of each range of a class, which is written as in a regular expression.
@_pure @_extern("scalar_ranges") func _scalarRanges(_ pattern: String) -> String

struct CharacterSet: SetAlgebra, Hashable {
    typealias Element = UnicodeScalar
    typealias ArrayLiteralElement = UnicodeScalar

    var _members: _IntegerSet

    init() { _members = _IntegerSet() }
    init(_members: _IntegerSet) { self._members = _members }

    init<S: Sequence>(_ scalars: S) where S.Element == UnicodeScalar {
        _members = _IntegerSet(scalars.map { $0._value })
    }

    init(charactersIn text: String) { self.init(text.unicodeScalars) }

    init(charactersIn range: Range<UnicodeScalar>) {
        _members = _IntegerSet(range: range.lowerBound._value..<range.upperBound._value)
    }

    init(charactersIn range: ClosedRange<UnicodeScalar>) {
        _members = _IntegerSet(range: range.lowerBound._value..<range.upperBound._value + 1)
    }

    init(_pattern: String) {
        _members = _IntegerSet(edges: _scalarRanges(_pattern).unicodeScalars.enumerated().map { $1._value + $0 % 2 })
    }

    func contains(_ scalar: UnicodeScalar) -> Bool { return _members.contains(scalar._value) }

    func _combined(with other: CharacterSet, _ keeps: (Bool, Bool) -> Bool) -> CharacterSet {
        return CharacterSet(_members: _members.combined(with: other._members, keeps))
    }

    var inverted: CharacterSet { return symmetricDifference(CharacterSet(_members: _IntegerSet(range: 0..<0x110000))) }
    func union(_ other: CharacterSet) -> CharacterSet { return _combined(with: other) { $0 || $1 } }
    func intersection(_ other: CharacterSet) -> CharacterSet { return _combined(with: other) { $0 && $1 } }
    func symmetricDifference(_ other: CharacterSet) -> CharacterSet { return _combined(with: other) { $0 != $1 } }

    mutating func invert() { self = inverted }
    mutating func formUnion(_ other: CharacterSet) { self = union(other) }
    mutating func formIntersection(_ other: CharacterSet) { self = intersection(other) }
    mutating func formSymmetricDifference(_ other: CharacterSet) { self = symmetricDifference(other) }

    mutating func insert(charactersIn text: String) { formUnion(CharacterSet(charactersIn: text)) }
    mutating func insert(charactersIn range: Range<UnicodeScalar>) { formUnion(CharacterSet(charactersIn: range)) }

    mutating func insert(charactersIn range: ClosedRange<UnicodeScalar>) {
        formUnion(CharacterSet(charactersIn: range))
    }

    mutating func remove(charactersIn text: String) { subtract(CharacterSet(charactersIn: text)) }
    mutating func remove(charactersIn range: Range<UnicodeScalar>) { subtract(CharacterSet(charactersIn: range)) }
    mutating func remove(charactersIn range: ClosedRange<UnicodeScalar>) { subtract(CharacterSet(charactersIn: range)) }

    // Foundation's answers do not depend on whether the scalar was there.

    @discardableResult
    mutating func insert(_ scalar: UnicodeScalar) -> (inserted: Bool, memberAfterInsert: UnicodeScalar) {
        insert(charactersIn: scalar...scalar)
        return (inserted: true, memberAfterInsert: scalar)
    }

    @discardableResult mutating func update(with scalar: UnicodeScalar) -> UnicodeScalar? {
        return insert(scalar).memberAfterInsert
    }

    @discardableResult mutating func remove(_ scalar: UnicodeScalar) -> UnicodeScalar? {
        defer { remove(charactersIn: scalar...scalar) }
        return contains(scalar) ? scalar : nil
    }
}

extension CharacterSet {
    static let controlCharacters: CharacterSet = CharacterSet(_pattern: "[\\p{Cc}\\p{Cf}]")
    static let letters: CharacterSet = CharacterSet(_pattern: "[\\p{L}\\p{M}]")
    static let lowercaseLetters: CharacterSet = CharacterSet(_pattern: "\\p{Ll}")
    static let uppercaseLetters: CharacterSet = CharacterSet(_pattern: "[\\p{Lu}\\p{Lt}]")
    static let capitalizedLetters: CharacterSet = CharacterSet(_pattern: "\\p{Lt}")
    static let nonBaseCharacters: CharacterSet = CharacterSet(_pattern: "\\p{M}")
    static let decimalDigits: CharacterSet = CharacterSet(_pattern: "\\p{Nd}")
    static let alphanumerics: CharacterSet = CharacterSet(_pattern: "[\\p{L}\\p{M}\\p{N}]")
    static let punctuationCharacters: CharacterSet = CharacterSet(_pattern: "\\p{P}")
    static let symbols: CharacterSet = CharacterSet(_pattern: "\\p{S}")
    static let whitespaces: CharacterSet = CharacterSet(_pattern: "[\\p{Zs}\\t\\u{200B}]")
    static let newlines: CharacterSet = CharacterSet(_pattern: "[\\n-\\r\\x85\\u{2028}\\u{2029}]")
    static let whitespacesAndNewlines: CharacterSet = whitespaces.union(newlines)

    static func _urlSet(_ others: String) -> CharacterSet {
        return CharacterSet(_pattern: "[-A-Za-z0-9._~!$&'()*+,;=" + others + "]")
    }

    static let urlUserAllowed: CharacterSet = _urlSet("")
    static let urlPasswordAllowed: CharacterSet = _urlSet("")
    static let urlHostAllowed: CharacterSet = _urlSet(":\\[\\]")
    static let urlPathAllowed: CharacterSet = _urlSet(":@/")
    static let urlQueryAllowed: CharacterSet = _urlSet(":@/?")
    static let urlFragmentAllowed: CharacterSet = _urlSet(":@/?")
}
