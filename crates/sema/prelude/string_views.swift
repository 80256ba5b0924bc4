// A string as UTF-8 bytes, Unicode scalars or UTF-16 units.

extension StringProtocol {
    var utf8: String.UTF8View { return String.UTF8View(_text: _substring) }
    var unicodeScalars: String.UnicodeScalarView { return String.UnicodeScalarView(_text: _substring) }

    var utf16: [UInt16] {
        var units: [UInt16] = []
        for scalar in unicodeScalars {
            let beyond: Int = scalar._value &- 0x10000
            if beyond < 0 {
                units.append(UInt16(truncatingIfNeeded: scalar._value))
            } else {
                units.append(UInt16(truncatingIfNeeded: 0xD800 &+ beyond._shiftedRight(10)))
                units.append(UInt16(truncatingIfNeeded: 0xDC00 &+ (beyond & 0x3FF)))
            }
        }
        return units
    }
}

extension String {
    struct UTF8View: BidirectionalCollection, CustomStringConvertible {
        typealias Element = UInt8
        typealias Index = String.Index
        typealias SubSequence = Slice<String.UTF8View>
        let _text: Substring

        var startIndex: String.Index { return _text.startIndex }
        var endIndex: String.Index { return _text.endIndex }
        var description: String { return _text._string }

        func index(after i: String.Index) -> String.Index { return String.Index(_offset: i._offset &+ 1) }
        func index(before i: String.Index) -> String.Index { return String.Index(_offset: i._offset &- 1) }
        func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
            return String.Index(_offset: i._offset + distance)
        }
        func distance(from start: String.Index, to end: String.Index) -> Int { return end._offset &- start._offset }

        func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
            return _jump(from: i, by: distance, limitedBy: limit)
        }

        subscript(position: String.Index) -> UInt8 {
            _text._base._checkOffset(position._offset)
            return _text._base._byte(at: position._offset)
        }
    }
}

extension String {
    struct UnicodeScalarView: BidirectionalCollection, CustomStringConvertible {
        typealias Element = UnicodeScalar
        typealias Index = String.Index
        typealias SubSequence = Slice<String.UnicodeScalarView>
        var _text: Substring

        var startIndex: String.Index { return _text.startIndex }
        var endIndex: String.Index { return _text.endIndex }
        var description: String { return _text._string }

        func _continuesScalar(at offset: Int) -> Bool { return _text._base._byte(at: offset) & 0xC0 == 0x80 }

        func index(after i: String.Index) -> String.Index {
            _text._base._checkOffset(i._offset)
            var offset: Int = i._offset &+ 1
            while offset < _text._end && _continuesScalar(at: offset) { offset &+= 1 }
            return String.Index(_offset: offset)
        }

        func index(before i: String.Index) -> String.Index {
            var offset: Int = i._offset &- 1
            _text._base._checkOffset(offset)
            while _continuesScalar(at: offset) { offset &-= 1 }
            return String.Index(_offset: offset)
        }

        subscript(position: String.Index) -> UnicodeScalar {
            _text._base._checkOffset(position._offset)
            let byte: UInt8 = _text._base._byte(at: position._offset)
            if byte < 0x80 { return UnicodeScalar(byte) }
            return UnicodeScalar(_value: _stringScalar(_text._base, position._offset))
        }
    }
}

extension String.UnicodeScalarView: RangeReplaceableCollection {
    init() { _text = Substring() }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<String.Index>, with newElements: C)
    where C.Element == UnicodeScalar {
        _text.replaceSubrange(
            bounds, with: newElements.map({ (scalar: UnicodeScalar) -> Character in Character(scalar) }))
    }
}

extension String {
    var unicodeScalars: String.UnicodeScalarView {
        get { return String.UnicodeScalarView(_text: _substring) }
        set { self = newValue._text._string }
        _modify {
            var view: String.UnicodeScalarView = String.UnicodeScalarView(_text: _substring)
            self = ""
            yield &view
            self = view._text._string
        }
    }
}

// MARK: Decoding

enum UTF8 {}

extension String {
    init(_ scalars: String.UnicodeScalarView) { self = scalars._text._string }

    init<C: Collection>(decoding bytes: C, as encoding: UTF8.Type) where C.Element == UInt8 {
        self = ""
        var scalar: Int = 0
        var missing: Int = 0
        var run: _PlainRun = _PlainRun()
        for unit in bytes {
            if missing == 0 && unit < 0x80 && unit != 13 {
                run.add(unit)
                if run.length == 8 { append(run.take()) }
                continue
            }
            if run.length > 0 { append(run.take()) }
            let byte: Int = Int(unit)
            let longer: Int = scalar._shiftedLeft(6) | (byte & 0x3F)
            if missing > 0 && byte & 0xC0 == 0x80 && _startsScalar(longer, missing: missing &- 1) {
                scalar = longer
                missing &-= 1
            } else {
                if missing > 0 { append(_stringFromScalar(-1)) }
                missing = _continuationCount(after: byte)
                scalar = byte < 0x80 ? byte : missing == 0 ? -1 : byte & (0x3F >> missing)
            }
            if missing == 0 { append(_stringFromScalar(scalar)) }
        }
        append(missing > 0 ? _stringFromScalar(-1) : run.take())
    }

    init(_utf16 units: [UInt16]) {
        self = ""
        var high: Int = 0
        for unit in units {
            let value: Int = Int(unit)
            if value & 0xFC00 == 0xD800 {
                high = value & 0x3FF
            } else if value & 0xFC00 == 0xDC00 {
                append(_stringFromScalar(0x10000 &+ high._shiftedLeft(10) &+ (value & 0x3FF)))
            } else {
                append(_stringFromScalar(value))
            }
        }
    }
}

/// Up to eight bytes of plain text, gathered so that one append takes them all.
struct _PlainRun {
    var word: UInt64 = 0
    var length: UInt64 = 0

    mutating func add(_ byte: UInt8) {
        word |= UInt64(truncatingIfNeeded: byte)._shiftedLeft(length &* 8)
        length &+= 1
    }

    mutating func take() -> String {
        let text: String = String(_word: word, _bytes: _Bytes(immediate: (0xC0 | length)._shiftedLeft(56)))
        self = _PlainRun()
        return text
    }
}

/// Whether the bits that two or more bytes of UTF-8 have given can start a scalar in its shortest form.
func _startsScalar(_ bits: Int, missing: Int) -> Bool {
    if missing == 2 { return bits >= 0x10 && bits < 0x110 }
    return missing == 0 || (bits >= 0x20 && bits._shiftedRight(5) != 0x1B)
}

/// How many bytes follow the first one of a UTF-8 sequence.
func _continuationCount(after byte: Int) -> Int {
    if byte < 0xC2 || byte > 0xF4 { return 0 }
    if byte < 0xE0 { return 1 }
    return byte < 0xF0 ? 2 : 3
}
