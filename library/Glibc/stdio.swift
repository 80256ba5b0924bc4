// C's standard streams.

@_extern("write_error") func _writeError(_ text: String)
@_extern("flush") func _flush()

/// What a `FILE *` stands for here.
enum _Stream {
    case input, output, error
}

var stdin: _Stream! { return .input }
var stdout: _Stream! { return .output }
var stderr: _Stream! { return .error }
var EOF: Int32 { return -1 }

@discardableResult func fputs(_ text: String, _ stream: _Stream!) -> Int32 {
    if stream == .input { return EOF }
    if stream == .output { _write(text) } else { _writeError(text) }
    return 1
}

@discardableResult func puts(_ text: String) -> Int32 {
    _writeLine(text)
    return Int32(clamping: text._length + 1)
}

@discardableResult func putchar(_ byte: Int32) -> Int32 {
    _write(String(decoding: [UInt8(truncatingIfNeeded: byte)], as: UTF8.self))
    return byte
}

@discardableResult func fflush(_ stream: _Stream!) -> Int32 {
    _flush()
    return 0
}

// Output is flushed before a trap, a read or a write to `stderr`, so a program cannot tell how it is buffered.

public var _IOFBF: Int32 { return 0 }
public var _IOLBF: Int32 { return 1 }
public var _IONBF: Int32 { return 2 }
func setbuf(_ stream: _Stream!, _ buffer: UnsafeMutablePointer<CChar>!) {}

@discardableResult
func setvbuf(_ stream: _Stream!, _ buffer: UnsafeMutablePointer<CChar>!, _ mode: Int32, _ size: Int) -> Int32 {
    return 0
}

var STDIN_FILENO: Int32 { return 0 }
var STDOUT_FILENO: Int32 { return 1 }
var STDERR_FILENO: Int32 { return 2 }
func fileno(_ stream: _Stream!) -> Int32 { return Int32(_caseIndex(stream!)) }

/// A program's streams belong to its host, and are never a terminal of its own.
func isatty(_ descriptor: Int32) -> Int32 { return 0 }
