// `String.Index`, which a string shares with its substrings and its views.

extension String {
    typealias UnicodeScalarIndex = Index

    struct Index: Comparable, Hashable {
        /// In bytes. The second unit of a surrogate pair is at the third byte of its scalar.
        let _offset: Int
        /// Whether a character is known to start there. An index from a view may point inside one.
        let _isAligned: Bool

        init(_offset: Int) { (self._offset, _isAligned) = (_offset, true) }
        init(_unaligned offset: Int) { (_offset, _isAligned) = (offset, false) }

        static func == (lhs: String.Index, rhs: String.Index) -> Bool { return lhs._offset == rhs._offset }
        static func < (lhs: String.Index, rhs: String.Index) -> Bool { return lhs._offset < rhs._offset }
        func hash(into hasher: inout Hasher) { _offset.hash(into: &hasher) }
    }
}

extension String.Index {
    /// An offset outside the text gives an index just past its end.
    init<S: StringProtocol>(utf16Offset offset: Int, in text: S) {
        let units: Substring.UTF16View = text._substring.utf16
        let found: String.Index? = offset < 0 ? nil : units.index(
            units.startIndex, offsetBy: offset, limitedBy: units.endIndex)
        self = found ?? String.Index(_unaligned: units.endIndex._offset &+ 1)
    }

    func utf16Offset<S: StringProtocol>(in text: S) -> Int {
        return text._substring.utf16.distance(from: text.startIndex, to: self)
    }

    init(encodedOffset offset: Int) { self.init(_unaligned: offset) }
    var encodedOffset: Int { return _offset }

    init?<S: StringProtocol>(_ position: String.Index, within text: S) {
        let whole: Substring = text._substring
        guard whole._start <= position._offset, position._offset <= whole._end else { return nil }
        guard _stringAlign(whole, position._offset) == position._offset else { return nil }
        self.init(_offset: position._offset)
    }

    init?(_ position: String.Index, within view: String.UnicodeScalarView) {
        guard position._offset == view._text._base._scalarStart(position._offset) else { return nil }
        self = position
    }

    init?(_ position: String.Index, within view: String.UTF8View) { self = position }

    init?(_ position: String.Index, within view: String.UTF16View) {
        guard position._offset == view._unitStart(position._offset) else { return nil }
        self = position
    }

    func samePosition(in text: String) -> String.Index? { return String.Index(self, within: text) }
    func samePosition(in view: String.UTF8View) -> String.Index? { return self }
    func samePosition(in view: String.UTF16View) -> String.Index? { return String.Index(self, within: view) }
    func samePosition(in view: String.UnicodeScalarView) -> String.Index? { return String.Index(self, within: view) }
}
