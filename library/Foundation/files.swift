// Whole files, the standard streams and the process.

// An error is the system's number for it, or zero.
@_extern("file_read") func _fileRead(_ path: String) -> (_Blob, error: Int32)
@_extern("file_write") func _fileWrite(_ path: String, _ contents: _Blob) -> Int32
@_extern("file_remove") func _fileRemove(_ path: String) -> Int32
@_extern("file_exists") func _fileExists(_ path: String) -> Bool
@_extern("current_directory") func _currentDirectory() -> String
/// Names and values in turn, packed.
@_extern("environment") func _environment() -> String

func _checkFile(_ error: Int32, _ path: String, isReading: Bool) throws {
    let code: CocoaError.Code
    switch error {
    case 0: return
    case ENOENT: code = isReading ? .fileReadNoSuchFile : .fileNoSuchFile
    case EPERM, EACCES: code = isReading ? .fileReadNoPermission : .fileWriteNoPermission
    default: code = isReading ? .fileReadUnknown : .fileWriteUnknown
    }
    throw CocoaError(code, userInfo: ["NSFilePath": path])
}

extension URL {
    func _filePath() throws -> String {
        guard isFileURL else { throw CocoaError(.fileReadUnsupportedScheme) }
        return path
    }
}

extension Data {
    struct WritingOptions: OptionSet {
        let rawValue: UInt

        static var atomic: WritingOptions { return WritingOptions(rawValue: 1) }
    }

    struct ReadingOptions: OptionSet {
        let rawValue: UInt

        static var mappedIfSafe: ReadingOptions { return ReadingOptions(rawValue: 1) }
    }

    init(contentsOf url: URL, options: ReadingOptions = []) throws {
        let (blob, error) = _fileRead(try url._filePath())
        try _checkFile(error, url.path, isReading: true)
        self.init(blob.bytes)
    }

    func write(to url: URL, options: WritingOptions = []) throws {
        try _checkFile(_fileWrite(try url._filePath(), _Blob(_toArray())), url.path, isReading: false)
    }
}

extension String {
    init(contentsOf url: URL, encoding: Encoding = .utf8) throws {
        guard let text = String(data: try Data(contentsOf: url), encoding: encoding) else {
            throw CocoaError(.fileReadCorruptFile)
        }
        self = text
    }

    init(contentsOfFile path: String, encoding: Encoding = .utf8) throws {
        try self.init(contentsOf: URL(fileURLWithPath: path), encoding: encoding)
    }
}

extension StringProtocol {
    func write(to url: URL, atomically: Bool, encoding: String.Encoding) throws {
        guard let data = data(using: encoding) else { throw CocoaError(.fileWriteInapplicableStringEncoding) }
        try data.write(to: url)
    }

    func write(toFile path: String, atomically: Bool, encoding: String.Encoding) throws {
        try write(to: URL(fileURLWithPath: path), atomically: atomically, encoding: encoding)
    }
}

func NSHomeDirectory() -> String { return ProcessInfo.processInfo.environment["HOME"] ?? "/" }

func NSTemporaryDirectory() -> String {
    return _Path(ProcessInfo.processInfo.environment["TMPDIR"] ?? "/tmp").appending("")
}

class FileManager: NSObject {
    static let `default`: FileManager = FileManager()

    var currentDirectoryPath: String { return _currentDirectory() }
    var temporaryDirectory: URL { return URL(fileURLWithPath: NSTemporaryDirectory()) }
    var homeDirectoryForCurrentUser: URL { return URL(fileURLWithPath: NSHomeDirectory(), isDirectory: true) }

    func fileExists(atPath path: String) -> Bool { return _fileExists(path) }
    func contents(atPath path: String) -> Data? { return try? Data(contentsOf: URL(fileURLWithPath: path)) }
    func removeItem(atPath path: String) throws { try _checkFile(_fileRemove(path), path, isReading: false) }
    func removeItem(at url: URL) throws { try removeItem(atPath: try url._filePath()) }

    @discardableResult func createFile(atPath path: String, contents: Data?) -> Bool {
        return _fileWrite(path, _Blob(contents?._toArray() ?? [])) == 0
    }
}

/// Only the standard streams, which carry text.
class FileHandle: NSObject {
    static let standardInput: FileHandle = FileHandle(_stream: stdin)
    static let standardOutput: FileHandle = FileHandle(_stream: stdout)
    static let standardError: FileHandle = FileHandle(_stream: stderr)

    let _stream: _Stream

    init(_stream: _Stream) {
        self._stream = _stream
        super.init()
    }

    func write(_ data: Data) { fputs(String(decoding: data, as: UTF8.self), _stream) }
    func write<Bytes: DataProtocol>(contentsOf bytes: Bytes) throws { write(Data(bytes)) }
    func readToEnd() throws -> Data? { return readDataToEndOfFile() }

    func readDataToEndOfFile() -> Data {
        var text: String = ""
        while _stream == .input, let line = readLine(strippingNewline: false) { text += line }
        return Data(text.utf8)
    }
}

func NSLog(_ format: String, _ arguments: CVarArg...) {
    _writeError("\(Date()) \(String(format: format, arguments: arguments))\n")
}

class ProcessInfo: NSObject {
    static let processInfo: ProcessInfo = ProcessInfo()

    var arguments: [String] { return CommandLine.arguments }
    var processName: String { return _Path(_argument(0)).name._string }
    var processorCount: Int { return _coreCount() }
    var activeProcessorCount: Int { return _coreCount() }
    var systemUptime: TimeInterval { return Double(_now()) / 1e9 }
    var globallyUniqueString: String { return UUID().uuidString }

    var environment: [String: String] {
        let parts: [String] = _unpack(_environment())
        return Dictionary(stride(from: 0, to: parts.count, by: 2).map { (parts[$0], parts[$0 + 1]) }) { first, _ in
            first
        }
    }
}
