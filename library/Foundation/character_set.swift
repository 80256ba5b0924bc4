// `CharacterSet`.

/// A set of Unicode scalars, given by its membership test.
struct CharacterSet {
    let _contains: (UnicodeScalar) -> Bool

    func contains(_ scalar: UnicodeScalar) -> Bool { return _contains(scalar) }

    var inverted: CharacterSet {
        return CharacterSet(_contains: { (scalar: UnicodeScalar) -> Bool in !self.contains(scalar) })
    }

    func union(_ other: CharacterSet) -> CharacterSet {
        return CharacterSet(
            _contains: { (scalar: UnicodeScalar) -> Bool in self.contains(scalar) || other.contains(scalar) })
    }
}

extension CharacterSet {
    init(charactersIn text: String) {
        _contains = { (scalar: UnicodeScalar) -> Bool in text.unicodeScalars.contains(scalar) }
    }

    init(_classes classes: Int) {
        _contains = { (scalar: UnicodeScalar) -> Bool in scalar._isIn(classes) }
    }

    static var whitespaces: CharacterSet { return CharacterSet(_classes: _ScalarClass.space) }
    static var newlines: CharacterSet { return CharacterSet(_classes: _ScalarClass.newline) }
    static var whitespacesAndNewlines: CharacterSet {
        return CharacterSet(_classes: _ScalarClass.space | _ScalarClass.newline)
    }
    static var letters: CharacterSet { return CharacterSet(_classes: _ScalarClass.letter) }
    static var uppercaseLetters: CharacterSet { return CharacterSet(_classes: _ScalarClass.uppercase) }
    static var lowercaseLetters: CharacterSet { return CharacterSet(_classes: _ScalarClass.lowercase) }
    static var decimalDigits: CharacterSet { return CharacterSet(_classes: _ScalarClass.digit) }
    static var alphanumerics: CharacterSet { return CharacterSet(_classes: _ScalarClass.letter | _ScalarClass.number) }
    static var punctuationCharacters: CharacterSet { return CharacterSet(_classes: _ScalarClass.punctuation) }
    static var symbols: CharacterSet { return CharacterSet(_classes: _ScalarClass.symbol) }
}
