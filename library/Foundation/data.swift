// `Data`: bytes as a value. A slice is a `Data` too, and keeps its parent's indices.

@_extern("base64_encode") func _base64Encode(_ bytes: _Blob) -> String
/// The bytes, and whether the text is Base64.
@_extern("base64_decode") func _base64Decode(_ text: String) -> (_Blob, Bool)

struct Data {
    var _bytes: ArraySlice<UInt8>
}

protocol DataProtocol: RandomAccessCollection where Element == UInt8 {}

extension Array: DataProtocol where Element == UInt8 {}
extension ArraySlice: DataProtocol where Element == UInt8 {}

extension Data: DataProtocol, _UncheckedIndices, MutableCollection, RangeReplaceableCollection {
    typealias Element = UInt8
    typealias Index = Int
    typealias SubSequence = Data

    init() { _bytes = [] }
    init<S: Sequence>(_ bytes: S) where S.Element == UInt8 { _bytes = ArraySlice<UInt8>(bytes._toArray()) }
    init<S: Sequence>(bytes: S) where S.Element == UInt8 { self.init(bytes) }
    init(repeating byte: UInt8, count: Int) { self.init(Array<UInt8>(repeating: byte, count: count)) }
    init(count: Int) { self.init(repeating: 0, count: count) }
    init(capacity: Int) { self.init() }

    var startIndex: Int { return _bytes.startIndex }
    var endIndex: Int { return _bytes.endIndex }
    func _toArray() -> [UInt8] { return _bytes._toArray() }
    func _appendElements(to array: inout [UInt8]) { _bytes._appendElements(to: &array) }
    func _next(_ position: inout Int) -> UInt8? { return _bytes._next(&position) }

    var count: Int {
        get { return _bytes.count }
        set { if newValue < count { removeLast(count - newValue) } else { append(Data(count: newValue - count)) } }
    }

    subscript(position: Int) -> UInt8 {
        get { return _bytes[position] }
        set { _bytes[position] = newValue }
    }

    subscript(bounds: Range<Int>) -> Data {
        get { return Data(_bytes: _bytes[bounds]) }
        set { replaceSubrange(bounds, with: newValue) }
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Int>, with bytes: C) where C.Element == UInt8 {
        _bytes.replaceSubrange(bounds, with: bytes)
    }

    mutating func append(_ byte: UInt8) { _bytes.append(byte) }
    mutating func append(_ other: Data) { append(contentsOf: other) }

    mutating func append<S: Sequence>(contentsOf bytes: S) where S.Element == UInt8 {
        replaceSubrange(endIndex..<endIndex, with: bytes._toArray())
    }

    mutating func resetBytes(in range: Range<Int>) {
        replaceSubrange(range.lowerBound..<Swift.min(range.upperBound, endIndex), with: Data(count: range.count))
    }

    func subdata(in range: Range<Int>) -> Data { return Data(self[range]._toArray()) }
    func advanced(by amount: Int) -> Data { return subdata(in: startIndex + amount..<endIndex) }

    struct SearchOptions: OptionSet {
        let rawValue: UInt

        static var backwards: SearchOptions { return SearchOptions(rawValue: 1) }
        static var anchored: SearchOptions { return SearchOptions(rawValue: 2) }
    }

    func range(of pattern: Data, options: SearchOptions = [], in range: Range<Int>? = nil) -> Range<Int>? {
        let bounds: Range<Int> = range ?? indices
        guard !pattern.isEmpty, pattern.count <= bounds.count else { return nil }
        var starts: Range<Int> = bounds.dropLast(pattern.count - 1)
        let isBackwards: Bool = options.contains(.backwards)
        if options.contains(.anchored) { starts = isBackwards ? starts.suffix(1) : starts.prefix(1) }
        let matches = { (start: Int) -> Bool in _end(of: pattern, at: start) != nil }
        return (isBackwards ? starts.last(where: matches) : starts.first(where: matches)).map {
            $0..<$0 + pattern.count
        }
    }
}

extension Data: Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    static func == (lhs: Data, rhs: Data) -> Bool { return lhs._bytes == rhs._bytes }
    func hash(into hasher: inout Hasher) { _bytes.hash(into: &hasher) }

    var description: String { return "\(count) bytes" }
    var debugDescription: String { return description }
}

// MARK: Pointers

protocol ContiguousBytes {
    func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R
}

extension Array: ContiguousBytes where Element == UInt8 {}

extension Data: ContiguousBytes {
    enum Deallocator {
        case none, free
        case custom((UnsafeMutableRawPointer, Int) -> Void)
    }

    init(bytes: UnsafeRawPointer, count: Int) { self.init(UnsafeRawBufferPointer(start: bytes, count: count)) }
    init<T>(buffer: UnsafeBufferPointer<T>) { self.init(UnsafeRawBufferPointer(buffer)) }
    init<T>(buffer: UnsafeMutableBufferPointer<T>) { self.init(UnsafeRawBufferPointer(buffer)) }

    /// Copies the bytes all the same, and so is done with them at once.
    init(bytesNoCopy bytes: UnsafeMutableRawPointer, count: Int, deallocator: Deallocator) {
        self.init(bytes: UnsafeRawPointer(bytes), count: count)
        switch deallocator {
        case .none: break
        case .free: bytes.deallocate()
        case .custom(let deallocate): deallocate(bytes, count)
        }
    }

    mutating func append(_ bytes: UnsafePointer<UInt8>, count: Int) {
        append(contentsOf: UnsafeBufferPointer<UInt8>(start: bytes, count: count))
    }

    func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        return try _bytes.withUnsafeBytes(body)
    }

    mutating func withUnsafeMutableBytes<R>(_ body: (UnsafeMutableRawBufferPointer) throws -> R) rethrows -> R {
        return try _bytes.withUnsafeMutableBytes(body)
    }

    @_disfavoredOverload func withUnsafeBytes<R, T>(_ body: (UnsafePointer<T>) throws -> R) rethrows -> R {
        return try _bytes.withUnsafeBytes { try body($0.baseAddress!.assumingMemoryBound(to: T.self)) }
    }

    @_disfavoredOverload
    mutating func withUnsafeMutableBytes<R, T>(_ body: (UnsafeMutablePointer<T>) throws -> R) rethrows -> R {
        return try _bytes.withUnsafeMutableBytes { try body($0.baseAddress!.assumingMemoryBound(to: T.self)) }
    }

    func copyBytes(to target: UnsafeMutablePointer<UInt8>, count: Int) {
        copyBytes(to: target, from: prefix(count).indices)
    }

    func copyBytes(to target: UnsafeMutablePointer<UInt8>, from range: Range<Int>) {
        _bytes[range].withUnsafeBufferPointer { target.update(from: $0.baseAddress!, count: $0.count) }
    }
}

// MARK: Base64

extension Data {
    struct Base64EncodingOptions: OptionSet {
        let rawValue: UInt

        static var lineLength64Characters: Base64EncodingOptions { return Base64EncodingOptions(rawValue: 1) }
        static var lineLength76Characters: Base64EncodingOptions { return Base64EncodingOptions(rawValue: 2) }
        static var endLineWithCarriageReturn: Base64EncodingOptions { return Base64EncodingOptions(rawValue: 16) }
        static var endLineWithLineFeed: Base64EncodingOptions { return Base64EncodingOptions(rawValue: 32) }
    }

    struct Base64DecodingOptions: OptionSet {
        let rawValue: UInt

        static var ignoreUnknownCharacters: Base64DecodingOptions { return Base64DecodingOptions(rawValue: 1) }
    }

    init?(base64Encoded text: String, options: Base64DecodingOptions = []) {
        let isKnown = { (byte: UInt8) -> Bool in isalnum(Int32(byte)) != 0 || "+/=".utf8.contains(byte) }
        let (blob, isValid) = _base64Decode(options.isEmpty ? text : UTF8._decode(text.utf8.filter(isKnown)))
        if !isValid { return nil }
        self.init(blob.bytes)
    }

    init?(base64Encoded data: Data, options: Base64DecodingOptions = []) {
        self.init(base64Encoded: String(decoding: data, as: UTF8.self), options: options)
    }

    func base64EncodedData(options: Base64EncodingOptions = []) -> Data {
        return Data(base64EncodedString(options: options).utf8)
    }

    func base64EncodedString(options: Base64EncodingOptions = []) -> String {
        let text: String = _base64Encode(_Blob(_toArray()))
        if options.isDisjoint(with: [.lineLength64Characters, .lineLength76Characters]) { return text }
        let width: Int = options.contains(.lineLength64Characters) ? 64 : 76
        let (hasReturn, hasFeed) =
            (options.contains(.endLineWithCarriageReturn), options.contains(.endLineWithLineFeed))
        let lines: [Substring] = stride(from: 0, to: text.count, by: width).map { text.dropFirst($0).prefix(width) }
        return lines.joined(separator: hasReturn == hasFeed ? "\r\n" : hasReturn ? "\r" : "\n")
    }
}
