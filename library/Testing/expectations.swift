// `#expect` and `#require`. The parser turns each use into a call of one of these functions, and adds the arguments
// whose labels start with `_`.

/// One side of a comparison that is being checked.
struct _Operand {
    static var noted: [_Operand] = []

    /// Tells the checks apart, since an operand may run checks of its own.
    let site: Int
    let source: String
    let show: () -> String
}

func _operand<T>(_ value: T, _ source: String, _ site: Int) -> T {
    _Operand.noted.append(_Operand(site: site, source: source, show: { _shown(value) }))
    return value
}

/// Gives `holds` back.
@discardableResult func _check(
    _ holds: Bool, _ macro: String, _ source: String, _ site: Int, _ comment: () -> Comment?, _ location: SourceLocation
) -> Bool {
    let operands: [_Operand] = _Operand.noted.filter { $0.site == site }
    _Operand.noted.removeAll { $0.site == site }
    if holds { return true }
    let values: String = operands.map({ "\($0.source) is \($0.show())" }).joined(separator: " and ")
    Issue._record("\(macro)(\(source)) failed" + (values.isEmpty ? "" : ", since " + values), comment(), location)
    return false
}

func #expect(
    _source source: String, _site site: Int, _ condition: Bool,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation
) {
    _check(condition, "#expect", source, site, comment, sourceLocation)
}

func #require(
    _source source: String, _site site: Int, _ condition: Bool,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation
) throws {
    try _require(_check(condition, "#require", source, site, comment, sourceLocation))
}

func #require<T>(
    _source source: String, _site site: Int, _ value: T?,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation
) throws -> T {
    try _require(_check(value != nil, "#require", source, site, comment, sourceLocation))
    return value!
}

func _require(_ holds: Bool) throws {
    if !holds { throw ExpectationFailedError() }
}

// MARK: Errors

/// What some code should throw.
struct _WantedError {
    let description: () -> String
    let accepts: ((any Error)?) -> Bool

    static func of<E: Error>(_ kind: E.Type) -> _WantedError {
        if kind == Never.self { return _WantedError(description: { "no error" }, accepts: { $0 == nil }) }
        return _WantedError(description: { "an error of the type \(kind)" }, accepts: { $0 is E })
    }

    static func equal<E: Error & Equatable>(to wanted: E) -> _WantedError {
        return _WantedError(description: { _shownError(wanted) }, accepts: { $0 as? E == wanted })
    }

    /// One that the program's own closure has judged already.
    static func judged(_ isAccepted: Bool) -> _WantedError {
        return _WantedError(description: { "an error that its closure accepts" }, accepts: { _ in isAccepted })
    }

    /// Says whether `thrown` is what was wanted.
    @discardableResult func check(_ thrown: (any Error)?, _ comment: () -> Comment?, _ location: SourceLocation) -> Bool {
        if accepts(thrown) { return true }
        let found: String = thrown.map({ _shownError($0) }) ?? "nothing"
        Issue._record("expected \(description()), but \(found) was thrown", comment(), location, error: thrown)
        return false
    }
}

func _thrown<R>(by body: () throws -> R) -> (any Error)? {
    do {
        _ = try body()
        return nil
    } catch {
        return error
    }
}

func _thrown<R>(byAwaiting body: () async throws -> R) async -> (any Error)? {
    guard case .failure(let error) = await _outcome(of: body) else { return nil }
    return error
}

func #expect<E: Error, R>(
    throws kind: E.Type,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () throws -> R
) {
    _WantedError.of(kind).check(_thrown(by: body), comment, sourceLocation)
}

func #expect<E: Error & Equatable, R>(
    throws error: E,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () throws -> R
) {
    _WantedError.equal(to: error).check(_thrown(by: body), comment, sourceLocation)
}

func #expect<R>(
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () throws -> R, throws matches: (any Error) throws -> Bool
) {
    let thrown: (any Error)? = _thrown(by: body)
    let isAccepted: Bool = thrown == nil ? false : (try? matches(thrown!)) == true
    _WantedError.judged(isAccepted).check(thrown, comment, sourceLocation)
}

func #require<E: Error, R>(
    throws kind: E.Type,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () throws -> R
) throws {
    try _require(_WantedError.of(kind).check(_thrown(by: body), comment, sourceLocation))
}

func #require<E: Error & Equatable, R>(
    throws error: E,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () throws -> R
) throws {
    try _require(_WantedError.equal(to: error).check(_thrown(by: body), comment, sourceLocation))
}

func #require<R>(
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () throws -> R, throws matches: (any Error) throws -> Bool
) throws {
    let thrown: (any Error)? = _thrown(by: body)
    let isAccepted: Bool = thrown == nil ? false : (try? matches(thrown!)) == true
    try _require(_WantedError.judged(isAccepted).check(thrown, comment, sourceLocation))
}

// MARK: The same for code that awaits

func #expect<E: Error, R>(
    _awaiting _: Void, throws kind: E.Type,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> R
) async {
    _WantedError.of(kind).check(await _thrown(byAwaiting: body), comment, sourceLocation)
}

func #expect<E: Error & Equatable, R>(
    _awaiting _: Void, throws error: E,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> R
) async {
    _WantedError.equal(to: error).check(await _thrown(byAwaiting: body), comment, sourceLocation)
}

func #expect<R>(
    _awaiting _: Void,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> R, throws matches: (any Error) async throws -> Bool
) async {
    let thrown: (any Error)? = await _thrown(byAwaiting: body)
    let isAccepted: Bool = thrown == nil ? false : (try? await matches(thrown!)) == true
    _WantedError.judged(isAccepted).check(thrown, comment, sourceLocation)
}

func #require<E: Error, R>(
    _awaiting _: Void, throws kind: E.Type,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> R
) async throws {
    try _require(_WantedError.of(kind).check(await _thrown(byAwaiting: body), comment, sourceLocation))
}

func #require<E: Error & Equatable, R>(
    _awaiting _: Void, throws error: E,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> R
) async throws {
    try _require(_WantedError.equal(to: error).check(await _thrown(byAwaiting: body), comment, sourceLocation))
}

func #require<R>(
    _awaiting _: Void,
    _ comment: @autoclosure () -> Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation,
    performing body: () async throws -> R, throws matches: (any Error) async throws -> Bool
) async throws {
    let thrown: (any Error)? = await _thrown(byAwaiting: body)
    let isAccepted: Bool = thrown == nil ? false : (try? await matches(thrown!)) == true
    try _require(_WantedError.judged(isAccepted).check(thrown, comment, sourceLocation))
}
