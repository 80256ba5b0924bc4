// Output, input and the process.

@_extern("write") func _write(_ text: String)
@_extern("write_line") func _writeLine(_ text: String)
/// Holds the text back until the thread's next write, so that no other thread's output gets inside one `print`.
@_extern("write_start") func _writeStart(_ text: String)
/// The next line with its terminator, or the empty string at the end of the input.
@_extern("read_line") func _readLine() -> String
@_pure @_extern("argument_count") func _argumentCount() -> Int
@_pure @_extern("argument") func _argument(_ index: Int) -> String

protocol TextOutputStream {
    mutating func write(_ string: String)
}

extension String: TextOutputStream {
    mutating func write(_ string: String) { append(string) }
}

extension Substring {
    mutating func write(_ string: String) { append(contentsOf: string) }
}

protocol TextOutputStreamable {
    func write<Target: TextOutputStream>(to target: inout Target)
    /// What `print` shows.
    var _written: String { get }
}

extension TextOutputStreamable {
    var _written: String {
        var text: String = ""
        write(to: &text)
        return text
    }
}

extension Character: TextOutputStreamable {
    func write<Target: TextOutputStream>(to target: inout Target) { target.write(_text) }
}

extension Unicode.Scalar: TextOutputStreamable {
    func write<Target: TextOutputStream>(to target: inout Target) { target.write(description) }
}

func print(_ items: Any..., separator: String = " ", terminator: String = "\n") {
    _list(items, separator, debug: false) { _writeStart($0) }
    _write(terminator)
}

func print<Target: TextOutputStream>(
    _ items: Any..., separator: String = " ", terminator: String = "\n", to output: inout Target
) {
    _list(items, separator, debug: false) { output.write($0) }
    output.write(terminator)
}

func debugPrint(_ items: Any..., separator: String = " ", terminator: String = "\n") {
    _list(items, separator, debug: true) { _writeStart($0) }
    _write(terminator)
}

func debugPrint<Target: TextOutputStream>(
    _ items: Any..., separator: String = " ", terminator: String = "\n", to output: inout Target
) {
    _list(items, separator, debug: true) { output.write($0) }
    output.write(terminator)
}

func _list(_ items: [Any], _ separator: String, debug: Bool, to write: (String) -> Void) {
    var gap: String = ""
    for item in items {
        write(gap)
        write(debug ? _debugDescribe(item) : _describe(item))
        gap = separator
    }
}

func readLine(strippingNewline: Bool = true) -> String? {
    var line: String = _readLine()
    if line.isEmpty { return nil }
    if strippingNewline && line._byte(at: line._length &- 1) == 10 { line.removeLast() }
    return line
}

enum CommandLine {
    static var argc: Int32 { return Int32(truncatingIfNeeded: _argumentCount()) }

    static var arguments: [String] {
        let count: Int = _argumentCount()
        let buffer: _Buffer<String> = _Buffer<String>(capacity: count)
        for index in 0..<count { buffer.initialize(at: index, to: _argument(index)) }
        buffer.setCount(count)
        return Array<String>(_buffer: buffer)
    }
}
