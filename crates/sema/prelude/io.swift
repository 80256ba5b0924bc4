// Output, input and the process.

@_extern("write") func _write(_ text: String)
@_extern("write_line") func _writeLine(_ text: String)
/// The next line with its terminator, or the empty string at the end of the input.
@_extern("read_line") func _readLine() -> String
@_pure @_extern("argument_count") func _argumentCount() -> Int
@_pure @_extern("argument") func _argument(_ index: Int) -> String
@_extern("exit") func exit(_ status: Int32) -> Never

protocol TextOutputStream {
    mutating func write(_ string: String)
}

extension String: TextOutputStream {
    mutating func write(_ string: String) { append(string) }
}

func print(_ items: Any..., separator: String = " ", terminator: String = "\n") {
    _write(_line(items, separator, terminator, debug: false))
}

func print<Target: TextOutputStream>(
    _ items: Any..., separator: String = " ", terminator: String = "\n", to output: inout Target
) {
    output.write(_line(items, separator, terminator, debug: false))
}

func debugPrint(_ items: Any..., separator: String = " ", terminator: String = "\n") {
    _write(_line(items, separator, terminator, debug: true))
}

func _line(_ items: [Any], _ separator: String, _ terminator: String, debug: Bool) -> String {
    var line: String = ""
    var gap: String = ""
    for item in items {
        line.append(gap)
        line.append(debug ? _debugDescribe(item) : _describe(item))
        gap = separator
    }
    return _concatenate(line, terminator)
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

var EXIT_SUCCESS: Int32 { return 0 }
var EXIT_FAILURE: Int32 { return 1 }
