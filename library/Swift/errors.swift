// Errors, `Result` and the checks that stop a program.

protocol Error {}

/// An enum's cases are numbered from 0, those with a payload first. Any other error is 1.
@_builtin("error.code") func _errorCode<T>(_ error: T) -> Int

extension Error {
    public var _code: Int { return (self as? any RawRepresentable)?.rawValue as? Int ?? _errorCode(self) }
    public var _domain: String { return _debugDescribe(Self.self) }
}

enum Result<Success, Failure: Error> {
    case success(Success)
    case failure(Failure)

    func get() throws(Failure) -> Success {
        switch self {
        case .success(let value): return value
        case .failure(let error): throw error
        }
    }

    func map<T>(_ transform: (Success) -> T) -> Result<T, Failure> {
        switch self {
        case .success(let value): return .success(transform(value))
        case .failure(let error): return .failure(error)
        }
    }

    func flatMap<T>(_ transform: (Success) -> Result<T, Failure>) -> Result<T, Failure> {
        switch self {
        case .success(let value): return transform(value)
        case .failure(let error): return .failure(error)
        }
    }

    func mapError<E: Error>(_ transform: (Failure) -> E) -> Result<Success, E> {
        switch self {
        case .success(let value): return .success(value)
        case .failure(let error): return .failure(transform(error))
        }
    }

    func flatMapError<E: Error>(_ transform: (Failure) -> Result<Success, E>) -> Result<Success, E> {
        switch self {
        case .success(let value): return .success(value)
        case .failure(let error): return transform(error)
        }
    }
}

extension Result where Failure == any Error {
    init(catching body: () throws -> Success) {
        do {
            self = .success(try body())
        } catch {
            self = .failure(error)
        }
    }
}

extension Result: Equatable where Success: Equatable, Failure: Equatable {
    static func == (lhs: Result<Success, Failure>, rhs: Result<Success, Failure>) -> Bool {
        switch (lhs, rhs) {
        case (.success(let left), .success(let right)): return left == right
        case (.failure(let left), .failure(let right)): return left == right
        default: return false
        }
    }
}

extension Result: Hashable where Success: Hashable, Failure: Hashable {
    func hash(into hasher: inout Hasher) {
        switch self {
        case .success(let value): value.hash(into: &hasher)
        case .failure(let error): error.hash(into: &hasher)
        }
    }
}

// MARK: Checks

/// What lowering calls for a `_trap` whose message is not a literal.
@_extern("fail") func _fail(_ kind: String, _ message: String) -> Never

/// What lowering calls for an error that nothing catches.
func _failWithError(_ message: String, _ error: any Error) -> Never {
    _fail("fatal", _concatenate(message, _debugDescribe(error)))
}

// A trap knows its own position, so `file` and `line` are never read. As closures they cost nothing.

@_transparent func precondition(
    _ condition: Bool, _ message: @autoclosure () -> String = "Precondition failed",
    file: @autoclosure () -> StaticString = "", line: @autoclosure () -> UInt = 0
) {
    if !condition { _trap("precondition", message()) }
}

@_transparent func assert(
    _ condition: Bool, _ message: @autoclosure () -> String = "Assertion failed",
    file: @autoclosure () -> StaticString = "", line: @autoclosure () -> UInt = 0
) {
    if !condition { _trap("precondition", message()) }
}

@_transparent func preconditionFailure(
    _ message: @autoclosure () -> String = "Precondition failed",
    file: @autoclosure () -> StaticString = "", line: @autoclosure () -> UInt = 0
) -> Never {
    _trap("precondition", message())
}

@_transparent func assertionFailure(
    _ message: @autoclosure () -> String = "Assertion failed",
    file: @autoclosure () -> StaticString = "", line: @autoclosure () -> UInt = 0
) {
    _trap("precondition", message())
}

@_transparent func fatalError(
    _ message: @autoclosure () -> String = "Fatal error",
    file: @autoclosure () -> StaticString = "", line: @autoclosure () -> UInt = 0
) -> Never {
    _trap("fatal", message())
}
