// Issues: how one is recorded, those that are known, and confirmations.

struct Comment: RawRepresentable, ExpressibleByStringInterpolation, CustomStringConvertible, Hashable {
    var rawValue: String

    init(rawValue: String) { self.rawValue = rawValue }
    init(stringLiteral text: String) { rawValue = text }

    var description: String { return rawValue }
}

struct SourceLocation: Hashable, CustomStringConvertible {
    var fileID: String
    var _filePath: String
    var line: Int
    var column: Int

    init(fileID: String, filePath: String, line: Int, column: Int) {
        self.fileID = fileID
        _filePath = filePath
        self.line = line
        self.column = column
    }

    /// What `#_sourceLocation` stands for.
    static func _at(_ fileID: String, _ filePath: String, _ line: Int, _ column: Int) -> SourceLocation {
        return SourceLocation(fileID: fileID, filePath: filePath, line: line, column: column)
    }

    var fileName: String { return String(fileID.split(separator: "/").last ?? "") }
    var description: String { return "\(fileName):\(line):\(column)" }
}

/// What `#require` throws. It ends the test, whose issue has been recorded.
struct ExpectationFailedError: Error {}

struct Issue {
    /// Set while a case of a test with arguments runs.
    static var _showArgument: (() -> String)? = nil
    /// The calls of `withKnownIssue` that are running, the innermost last.
    static var _known: [_KnownIssue] = []

    var comments: [Comment]
    var error: (any Error)?
    var sourceLocation: SourceLocation?

    @discardableResult static func record(_ comment: Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation) -> Issue {
        return _record("Issue recorded", comment, sourceLocation)
    }

    @discardableResult static func record(
        _ error: any Error, _ comment: Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation
    ) -> Issue {
        return _record("caught \(_shownError(error))", comment, sourceLocation, error: error)
    }

    static func _record(thrown error: any Error, at location: SourceLocation? = nil) {
        if !(error is ExpectationFailedError) { _record("threw \(_shownError(error))", nil, location, error: error) }
    }

    @discardableResult static func _record(
        _ problem: String, _ comment: Comment?, _ location: SourceLocation?, error: (any Error)? = nil
    ) -> Issue {
        let issue: Issue = Issue(comments: comment.map({ [$0] }) ?? [], error: error, sourceLocation: location)
        if let known = _known.last(where: { $0.matches(issue) }) {
            known.hasOccurred = true
            return issue
        }
        var message: String = problem
        if let comment { message += ": \(comment.rawValue)" }
        if let argument = _showArgument?() { message += ", in the case \(argument)" }
        _recordFailure(message, location?._filePath ?? "", location?.line ?? 0)
        return issue
    }
}

// MARK: Known issues

typealias KnownIssueMatcher = (Issue) -> Bool

final class _KnownIssue {
    let matches: KnownIssueMatcher
    var hasOccurred: Bool = false

    init(matching matches: @escaping KnownIssueMatcher) {
        self.matches = matches
        Issue._known.append(self)
    }

    /// Whether an error that the body threw is this issue, and so goes no further.
    func absorbs(_ error: any Error) -> Bool {
        let isKnown: Bool = error is ExpectationFailedError || matches(Issue(comments: [], error: error, sourceLocation: nil))
        if isKnown { hasOccurred = true }
        return isKnown
    }

    func end(_ comment: Comment?, _ isIntermittent: Bool, _ location: SourceLocation) {
        Issue._known.removeAll { $0 === self }
        if !hasOccurred && !isIntermittent { Issue._record("a known issue did not occur", comment, location) }
    }
}

func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () throws -> Void
) {
    try? withKnownIssue(comment, isIntermittent: isIntermittent, sourceLocation: sourceLocation, body, matching: { _ in true })
}

func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () throws -> Void, when precondition: () -> Bool = { true },
    matching issueMatcher: @escaping KnownIssueMatcher = { _ in true }
) rethrows {
    guard precondition() else { return try body() }
    let known: _KnownIssue = _KnownIssue(matching: issueMatcher)
    defer { known.end(comment, isIntermittent, sourceLocation) }
    do {
        try body()
    } catch {
        if !known.absorbs(error) { throw error }
    }
}

func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () async throws -> Void
) async {
    try? await withKnownIssue(
        comment, isIntermittent: isIntermittent, sourceLocation: sourceLocation, body, matching: { _ in true })
}

func withKnownIssue(
    _ comment: Comment? = nil, isIntermittent: Bool = false, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () async throws -> Void, when precondition: () async -> Bool = { true },
    matching issueMatcher: @escaping KnownIssueMatcher = { _ in true }
) async rethrows {
    guard await precondition() else { return try await body() }
    let known: _KnownIssue = _KnownIssue(matching: issueMatcher)
    defer { known.end(comment, isIntermittent, sourceLocation) }
    do {
        try await body()
    } catch {
        if !known.absorbs(error) { throw error }
    }
}

// MARK: Confirmations

struct Confirmation {
    final class _Tally {
        var count: Int = 0
    }

    let _tally: _Tally = _Tally()

    func confirm(count: Int = 1) { _tally.count += count }
    func callAsFunction(count: Int = 1) { confirm(count: count) }
}

func confirmation<R>(
    _ comment: Comment? = nil, expectedCount: Int = 1, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: (Confirmation) async throws -> R
) async rethrows -> R {
    let confirmation: Confirmation = Confirmation()
    defer {
        let count: Int = confirmation._tally.count
        if count != expectedCount {
            Issue._record("the count of confirmations is \(count), not \(expectedCount)", comment, sourceLocation)
        }
    }
    return try await body(confirmation)
}
