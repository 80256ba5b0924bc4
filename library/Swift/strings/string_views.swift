// A string as UTF-8 bytes, UTF-16 units or Unicode scalars. Each view's logic is in a protocol, which the view of a
// string and that of a substring share.

/// `first` is an element of an array that goes on for long enough.
@_extern("string_encode") func _stringEncode(_ text: Substring, _ first: inout UInt8)
/// How many units start between two byte offsets.
@_pure @_extern("string_utf16_count") func _stringUTF16Count(_ text: String, _ start: Int, _ end: Int) -> Int
/// The byte offset that is `distance` units from that of another unit, or -1 if the text ends before it.
@_pure @_extern("string_utf16_advance") func _stringUTF16Advance(_ text: String, _ start: Int, _ distance: Int) -> Int

extension String {
    struct UTF8View: _UTF8View {
        typealias Element = UInt8
        typealias SubSequence = Substring.UTF8View
        var _text: Substring
    }

    struct UTF16View: _UTF16View {
        typealias Element = UInt16
        typealias SubSequence = Substring.UTF16View
        var _text: Substring
    }

    struct UnicodeScalarView: _UnicodeScalarView, RangeReplaceableCollection {
        typealias Element = UnicodeScalar
        typealias SubSequence = Substring.UnicodeScalarView
        var _text: Substring
    }

    var utf8: UTF8View { return UTF8View(_text: _substring) }
    var utf16: UTF16View { return UTF16View(_text: _substring) }

    var unicodeScalars: UnicodeScalarView {
        get { return UnicodeScalarView(_text: _substring) }
        set { self = newValue._text._string }
        _modify {
            var view: UnicodeScalarView = UnicodeScalarView(_text: _substring)
            self = ""
            defer { self = view._text._string }
            yield &view
        }
    }

    init(_ view: String.UTF8View) { self = view._text._string }
    init(_ view: String.UTF16View) { self = view._text._string }
    init(_ view: String.UnicodeScalarView) { self = view._text._string }
    init(_ view: Substring.UnicodeScalarView) { self = view._text._string }
    init?(_ view: Substring.UTF8View) { self.init(_wholeScalars: view._text) }
    init?(_ view: Substring.UTF16View) { self.init(_wholeScalars: view._text) }

    init?(_wholeScalars text: Substring) {
        guard text._base._scalarStart(text._start) == text._start else { return nil }
        guard text._base._scalarStart(text._end) == text._end else { return nil }
        self = text._string
    }
}

extension Substring {
    struct UTF8View: _UTF8View {
        typealias Element = UInt8
        typealias SubSequence = Substring.UTF8View
        var _text: Substring
    }

    struct UTF16View: _UTF16View {
        typealias Element = UInt16
        typealias SubSequence = Substring.UTF16View
        var _text: Substring
    }

    struct UnicodeScalarView: _UnicodeScalarView, RangeReplaceableCollection {
        typealias Element = UnicodeScalar
        typealias SubSequence = Substring.UnicodeScalarView
        var _text: Substring
    }

    var utf8: UTF8View { return UTF8View(_text: _substring) }
    var utf16: UTF16View { return UTF16View(_text: _substring) }

    var unicodeScalars: UnicodeScalarView {
        get { return UnicodeScalarView(_text: self) }
        set { self = newValue._text }
    }

    init(_ view: UTF8View) { self = view._text._base[view.startIndex..<view.endIndex] }
    init(_ view: UTF16View) { self = view._text._base[view.startIndex..<view.endIndex] }
    init(_ view: UnicodeScalarView) { self = view._text }
}

extension StringProtocol {
    var utf8: Substring.UTF8View { return Substring.UTF8View(_text: _substring) }
    var utf16: Substring.UTF16View { return Substring.UTF16View(_text: _substring) }
    var unicodeScalars: Substring.UnicodeScalarView { return Substring.UnicodeScalarView(_text: _substring) }
}

protocol _StringView: BidirectionalCollection, CustomStringConvertible where Index == String.Index {
    /// Its ends may lie inside a scalar.
    var _text: Substring { get set }
    init(_text: Substring)
}

extension _StringView {
    var startIndex: String.Index { return String.Index(_unaligned: _text._start) }
    var endIndex: String.Index { return String.Index(_unaligned: _text._end) }
    var description: String { return _text._string }

    func _part(_ bounds: Range<String.Index>) -> Substring {
        _checkBounds(bounds)
        return Substring(_base: _text._base, _start: bounds.lowerBound._offset, _end: bounds.upperBound._offset)
    }
}

extension String.UTF8View: CustomDebugStringConvertible {
    var debugDescription: String { return _concatenate3("UTF8View(", description.debugDescription, ")") }
}

extension String.UTF16View: CustomDebugStringConvertible {
    var debugDescription: String { return _concatenate3("StringUTF16(", description.debugDescription, ")") }
}

extension String.UnicodeScalarView: CustomDebugStringConvertible {
    var debugDescription: String { return _concatenate3("StringUnicodeScalarView(", description.debugDescription, ")") }
}

// MARK: UTF-8

protocol _UTF8View: _StringView where Element == UInt8 {}

extension _UTF8View {
    func index(after i: String.Index) -> String.Index { return String.Index(_unaligned: i._offset &+ 1) }
    func index(before i: String.Index) -> String.Index { return String.Index(_unaligned: i._offset &- 1) }
    func distance(from start: String.Index, to end: String.Index) -> Int { return end._offset &- start._offset }

    func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        let offset: Int = i._offset + distance
        _text._base._substring._checkPosition(offset)
        return String.Index(_unaligned: offset)
    }

    func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        return _jump(from: i, by: distance, limitedBy: limit)
    }

    subscript(position: String.Index) -> UInt8 {
        _text._checkOffset(position._offset)
        return _text._base._byte(at: position._offset)
    }

    subscript(bounds: Range<String.Index>) -> Substring.UTF8View { return Substring.UTF8View(_text: _part(bounds)) }

    func _next(_ position: inout String.Index) -> UInt8? {
        let offset: Int = position._offset
        if offset >= _text._end { return nil }
        position = String.Index(_unaligned: offset &+ 1)
        return _text._base._byte(at: offset)
    }

    func _toArray() -> [UInt8] {
        var units: [UInt8] = Array<UInt8>(_capacity: _text._end &- _text._start)
        _appendElements(to: &units)
        return units
    }

    func _appendElements(to array: inout [UInt8]) {
        if _text._start == _text._end { return }
        let start: Int = array._open(_text._end &- _text._start)
        _stringEncode(_text, &array._buffer[unchecked: start])
    }

    func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R? {
        return .some(try _text._withBytes(needsNull: false, body))
    }
}

// MARK: UTF-16

protocol _UTF16View: _StringView where Element == UInt16 {}

extension _UTF16View {
    func _isPair(at start: Int) -> Bool { return start < _text._base._length && _text._base._byte(at: start) >= 0xF0 }

    /// The offset of the unit that holds a byte.
    func _unitStart(_ offset: Int) -> Int {
        let start: Int = _text._base._scalarStart(offset)
        return offset &- start >= 2 && _isPair(at: start) ? start &+ 2 : start
    }

    func index(after i: String.Index) -> String.Index {
        _text._checkOffset(i._offset)
        let start: Int = _text._base._scalarStart(i._offset)
        if i._offset &- start < 2 && _isPair(at: start) { return String.Index(_unaligned: start &+ 2) }
        return String.Index(_unaligned: start &+ _scalarWidth(_text._base._byte(at: start)))
    }

    func index(before i: String.Index) -> String.Index {
        _text._checkOffset(i._offset &- 1)
        return String.Index(_unaligned: _unitStart(_unitStart(i._offset) &- 1))
    }

    func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        if _text._base._isPlain { return _text.index(i, offsetBy: distance) }
        let offset: Int = _stringUTF16Advance(_text._base, _unitStart(i._offset), distance)
        _text._checkPosition(offset)
        return String.Index(_unaligned: offset)
    }

    func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        return _jump(from: i, by: distance, limitedBy: limit)
    }

    func distance(from start: String.Index, to end: String.Index) -> Int {
        if _text._base._isPlain { return end._offset &- start._offset }
        let (from, to): (Int, Int) = (_unitStart(start._offset), _unitStart(end._offset))
        return to < from ? -_stringUTF16Count(_text._base, to, from) : _stringUTF16Count(_text._base, from, to)
    }

    subscript(position: String.Index) -> UInt16 {
        _text._checkOffset(position._offset)
        let start: Int = _text._base._scalarStart(position._offset)
        let scalar: UnicodeScalar = _text._base._scalar(at: start)
        if scalar._value < 0x10000 { return UInt16(truncatingIfNeeded: scalar._value) }
        return position._offset &- start < 2 ? UTF16.leadSurrogate(scalar) : UTF16.trailSurrogate(scalar)
    }

    func _next(_ position: inout String.Index) -> UInt16? {
        let i: String.Index = position
        if i._offset >= _text._end { return nil }
        let byte: UInt8 = _text._base._byte(at: i._offset)
        position = byte < 0x80 ? String.Index(_unaligned: i._offset &+ 1) : index(after: i)
        return byte < 0x80 ? UInt16(truncatingIfNeeded: byte) : self[i]
    }

    subscript(bounds: Range<String.Index>) -> Substring.UTF16View { return Substring.UTF16View(_text: _part(bounds)) }
}

// MARK: Scalars

/// The length of the scalar that starts with a byte.
func _scalarWidth(_ first: UInt8) -> Int { return first < 0x80 ? 1 : Int(truncatingIfNeeded: (~first)._leadingZeros) }

extension String {
    /// The scalar that holds a byte offset.
    func _scalar(at offset: Int) -> UnicodeScalar {
        let byte: UInt8 = _byte(at: offset)
        return byte < 0x80 ? UnicodeScalar(byte) : _longScalar(at: offset)
    }

    func _longScalar(at offset: Int) -> UnicodeScalar {
        var start: Int = offset
        while _byte(at: start) < 0xC0 { start &-= 1 }
        let first: UInt8 = _byte(at: start)
        let width: Int = _scalarWidth(first)
        var value: Int = Int(truncatingIfNeeded: first) & (0x7F as Int)._shiftedRight(width)
        for next in start &+ 1..<start &+ width { value = value._shiftedLeft(6) | Int(_byte(at: next) & 0x3F) }
        return UnicodeScalar(_value: value)
    }
}

protocol _UnicodeScalarView: _StringView where Element == UnicodeScalar {}

extension _UnicodeScalarView {
    init() { self.init(_text: Substring()) }

    func index(after i: String.Index) -> String.Index {
        _text._checkOffset(i._offset)
        var offset: Int = i._offset &+ 1
        while offset < _text._end && _text._base._byte(at: offset) & 0xC0 == 0x80 { offset &+= 1 }
        return String.Index(_unaligned: offset)
    }

    func index(before i: String.Index) -> String.Index {
        let offset: Int = _text._base._scalarStart(i._offset) &- 1
        _text._checkOffset(offset)
        return String.Index(_unaligned: _text._base._scalarStart(offset))
    }

    subscript(position: String.Index) -> UnicodeScalar {
        _text._checkOffset(position._offset)
        return _text._base._scalar(at: position._offset)
    }

    func _next(_ position: inout String.Index) -> UnicodeScalar? {
        let offset: Int = position._offset
        if offset >= _text._end { return nil }
        let scalar: UnicodeScalar = _text._base._scalar(at: offset)
        position = String.Index(_unaligned: offset &+ scalar._utf8Width)
        return scalar
    }

    subscript(bounds: Range<String.Index>) -> Substring.UnicodeScalarView {
        return Substring.UnicodeScalarView(_text: _text[bounds])
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<String.Index>, with newElements: C)
    where C.Element == UnicodeScalar {
        var new: String = ""
        for scalar in newElements { new.append(Character(scalar)) }
        _text.replaceSubrange(bounds, with: new)
    }
}
