// Running one `@Test` function. The checker writes the calls of the functions here, from its attributes and its suites'.

import _Concurrency
import _TestSupport

struct Test {
    static var _current: Test? = nil
    static var current: Test? { return _current }

    let name: String
}

/// Thrown by a trait that turns its test off.
struct _Skip: Error {
    let reason: String
}

/// One step for each suite around the test that has traits, and then one for the test.
func _runSteps(_ name: String, _ steps: () async throws -> Void...) {
    Test._current = Test(name: name)
    do {
        try _runAsTask { for step in steps { try await step() } }
    } catch let skip as _Skip {
        _recordSkip(skip.reason)
    } catch {
        Issue._record(thrown: error)
    }
    // An operand is left over if the other side of its comparison threw.
    _Operand.noted = []
    _endTest()
}

func _enterSuite(_ traits: any SuiteTrait...) async throws {
    for trait in traits { try await trait.prepare(for: Test._current!) }
}

func _prepare(_ traits: [any TestTrait]) async throws {
    for trait in traits { try await trait.prepare(for: Test._current!) }
}

func _runCases(_ traits: any TestTrait..., body: () async throws -> Void) async throws {
    try await _prepare(traits)
    try await body()
}

/// A test of two parameters takes pairs apart, as any closure does.
func _runCases<Arguments: Sequence>(
    _ traits: any TestTrait..., arguments: Arguments, body: (Arguments.Element) async throws -> Void
) async throws {
    try await _prepare(traits)
    for argument in arguments { await _runCase(argument, body) }
}

func _runCases<First: Sequence, Second: Sequence>(
    _ traits: any TestTrait..., arguments first: First, _ second: Second,
    body: (First.Element, Second.Element) async throws -> Void
) async throws {
    try await _prepare(traits)
    for left in first {
        for right in second { await _runCase((left, right)) { pair in try await body(pair.0, pair.1) } }
    }
}

/// A case that throws fails alone.
func _runCase<Argument>(_ argument: Argument, _ body: (Argument) async throws -> Void) async {
    Issue._showArgument = { _shown(argument) }
    do {
        try await body(argument)
    } catch {
        Issue._record(thrown: error)
    }
    Issue._showArgument = nil
}
