// A dictionary as a collection, its keys and values, and its conformances.

extension Dictionary: Collection {
    typealias Index = _Offset
    typealias Iterator = IndexingIterator<[(key: Key, value: Value)]>
    typealias SubSequence = Slice<Dictionary<Key, Value>>

    var count: Int { return _entries.count }
    var capacity: Int { return _entries.capacity }
    var isEmpty: Bool { return _entries.isEmpty }
    var startIndex: _Offset { return _Offset(_value: 0) }
    var endIndex: _Offset { return _Offset(_value: _entries.count) }
    var keys: Keys { return Keys(_base: self) }

    var values: Values {
        get { return Values(_base: self) }
        set { self = newValue._base }
        _modify {
            var view: Values = Values(_base: self)
            self = Dictionary<Key, Value>()
            yield &view
            self = view._base
        }
    }

    subscript(position: _Offset) -> (key: Key, value: Value) { return _entries[position._value] }

    func makeIterator() -> IndexingIterator<[(key: Key, value: Value)]> { return _entries.makeIterator() }
    func _toArray() -> [(key: Key, value: Value)] { return _entries }

    func index(forKey key: Key) -> _Offset? {
        let position: Int = _find(key)
        if position < 0 { return nil }
        return _Offset(_value: position)
    }
}

extension Dictionary {
    struct Keys: Collection, Equatable, CustomStringConvertible, CustomDebugStringConvertible {
        typealias Element = Key
        typealias Index = _Offset
        typealias SubSequence = Slice<Keys>
        let _base: [Key: Value]

        var count: Int { return _base.count }
        var startIndex: _Offset { return _base.startIndex }
        var endIndex: _Offset { return _base.endIndex }
        var description: String { return _listing }
        subscript(position: _Offset) -> Key { return _base._entries[position._value].key }

        var debugDescription: String { return _concatenate3("Dictionary.Keys(", _listing, ")") }
        func _knownToContain(_ key: Key) -> Bool? { return _base._find(key) >= 0 }
        func _knownIndex(of key: Key) -> _Offset?? { return .some(_base.index(forKey: key)) }

        static func == (lhs: Keys, rhs: Keys) -> Bool {
            if lhs._base._entries._buffer.isIdentical(to: rhs._base._entries._buffer) { return true }
            return lhs.count == rhs.count && lhs.allSatisfy({ (key: Key) -> Bool in rhs.contains(key) })
        }
    }

    struct Values: MutableCollection, CustomStringConvertible, CustomDebugStringConvertible {
        typealias Element = Value
        typealias Index = _Offset
        typealias SubSequence = Slice<Values>
        var _base: [Key: Value]

        var count: Int { return _base.count }
        var startIndex: _Offset { return _base.startIndex }
        var endIndex: _Offset { return _base.endIndex }
        var description: String { return _listing }
        var debugDescription: String { return _concatenate3("Dictionary.Values(", _listing, ")") }

        subscript(position: _Offset) -> Value {
            get { return _base._entries[position._value].value }
            set { _base._entries[position._value].value = newValue }
            _modify { yield &_base._entries[position._value].value }
        }
    }
}

extension Dictionary: CustomStringConvertible, CustomDebugStringConvertible {
    var description: String { return _listEntries(_entries) }
    var debugDescription: String { return description }
}

func _listEntries<Key, Value>(_ entries: [(key: Key, value: Value)]) -> String {
    var text: String = ""
    var opening: String = "["
    for entry in entries {
        text.append(_concatenate4(opening, _debugDescribe(entry.key), ": ", _debugDescribe(entry.value)))
        opening = ", "
    }
    return text.isEmpty ? "[:]" : _concatenate(text, "]")
}

extension Dictionary: Equatable where Value: Equatable {
    static func == (lhs: [Key: Value], rhs: [Key: Value]) -> Bool {
        if lhs.count != rhs.count { return false }
        if lhs._entries._buffer.isIdentical(to: rhs._entries._buffer) { return true }
        for entry in lhs._entries {
            let position: Int = rhs._find(entry.key)
            guard position >= 0, rhs._entries[position].value == entry.value else { return false }
        }
        return true
    }
}

extension Dictionary: Hashable where Value: Hashable {
    // A sum does not depend on the order of the entries.
    func hash(into hasher: inout Hasher) {
        var sum: UInt64 = 0
        for entry in _entries {
            var single: Hasher = Hasher()
            entry.key.hash(into: &single)
            entry.value.hash(into: &single)
            single._mix(0)
            sum &+= single._state
        }
        hasher._mix(sum)
    }
}

/// A dictionary literal that keeps its order and may repeat keys.
struct KeyValuePairs<Key, Value>: RandomAccessCollection, ExpressibleByDictionaryLiteral {
    typealias Element = (key: Key, value: Value)
    typealias Index = Int
    typealias SubSequence = Slice<KeyValuePairs<Key, Value>>
    let _elements: [(Key, Value)]

    init(dictionaryLiteral elements: (Key, Value)...) { _elements = elements }

    var startIndex: Int { return 0 }
    var endIndex: Int { return _elements.count }

    subscript(position: Int) -> (key: Key, value: Value) {
        let pair: (Key, Value) = _elements[position]
        return (key: pair.0, value: pair.1)
    }
}

extension KeyValuePairs: CustomStringConvertible, CustomDebugStringConvertible {
    var description: String { return _listEntries(_toArray()) }
    var debugDescription: String { return description }
}

typealias DictionaryLiteral<Key, Value> = KeyValuePairs<Key, Value>
typealias DictionaryIndex<Key: Hashable, Value> = Dictionary<Key, Value>.Index
typealias DictionaryIterator<Key: Hashable, Value> = Dictionary<Key, Value>.Iterator
