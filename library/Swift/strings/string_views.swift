// A string as UTF-8 bytes, Unicode scalars or UTF-16 units.

/// In these two, `first` is an element of an array that goes on for long enough.
@_extern("string_decode") func _stringDecode(_ first: inout UInt8, _ count: Int) -> String
@_extern("string_encode") func _stringEncode(_ text: Substring, _ first: inout UInt8)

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

        func _toArray() -> [UInt8] {
            var units: [UInt8] = Array<UInt8>(repeating: 0, count: _text._end &- _text._start)
            if !units.isEmpty { _stringEncode(_text, &units[0]) }
            return units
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
        var units: [UInt8] = bytes._toArray()
        let count: Int = units.count
        self = count == 0 ? "" : _stringDecode(&units[0], count)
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
