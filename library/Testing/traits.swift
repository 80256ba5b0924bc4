// The traits of tests and suites. Only conditions change anything: tests run one at a time, under the runner's own limit.

protocol Trait {
    func prepare(for test: Test) async throws
}

extension Trait {
    func prepare(for test: Test) async throws {}
}

protocol TestTrait: Trait {}
protocol SuiteTrait: Trait {}

struct ConditionTrait: TestTrait, SuiteTrait {
    let _comment: Comment?
    let _isEnabled: () async throws -> Bool

    init(_comment: Comment?, isEnabled: @escaping () async throws -> Bool) {
        self._comment = _comment
        _isEnabled = isEnabled
    }

    func prepare(for test: Test) async throws {
        if try await !_isEnabled() { throw _Skip(reason: _comment?.rawValue ?? "") }
    }
}

extension Trait where Self == ConditionTrait {
    static func enabled(if condition: @autoclosure @escaping () throws -> Bool, _ comment: Comment? = nil) -> Self {
        return ConditionTrait(_comment: comment, isEnabled: { try condition() })
    }

    static func enabled(_ comment: Comment? = nil, _ condition: @escaping () async throws -> Bool) -> Self {
        return ConditionTrait(_comment: comment, isEnabled: condition)
    }

    static func disabled(_ comment: Comment? = nil) -> Self { return ConditionTrait(_comment: comment, isEnabled: { false }) }

    static func disabled(if condition: @autoclosure @escaping () throws -> Bool, _ comment: Comment? = nil) -> Self {
        return ConditionTrait(_comment: comment, isEnabled: { try !condition() })
    }

    static func disabled(_ comment: Comment? = nil, _ condition: @escaping () async throws -> Bool) -> Self {
        return ConditionTrait(_comment: comment, isEnabled: { try await !condition() })
    }
}

struct ParallelizationTrait: TestTrait, SuiteTrait {}

extension Trait where Self == ParallelizationTrait {
    static var serialized: Self { return ParallelizationTrait() }
}

struct TimeLimitTrait: TestTrait, SuiteTrait {
    struct Duration {
        static func minutes(_ minutes: some BinaryInteger) -> Duration { return Duration() }
    }
}

extension Trait where Self == TimeLimitTrait {
    static func timeLimit(_ timeLimit: TimeLimitTrait.Duration) -> Self { return TimeLimitTrait() }
}

struct Bug: TestTrait, SuiteTrait {}

extension Trait where Self == Bug {
    static func bug(_ url: String, _ title: Comment? = nil) -> Self { return Bug() }
    static func bug(_ url: String? = nil, id: some Numeric, _ title: Comment? = nil) -> Self { return Bug() }
    static func bug(_ url: String? = nil, id: String, _ title: Comment? = nil) -> Self { return Bug() }
}

/// `@Tag` is a macro in Swift. As a property wrapper, it gives `@Tag static var slow: Self` a value in the same way.
@propertyWrapper struct Tag {
    struct List: TestTrait, SuiteTrait {
        var tags: [Tag]
    }

    init() {}

    var wrappedValue: Tag { return self }
}

extension Trait where Self == Tag.List {
    static func tags(_ tags: Tag...) -> Self { return Tag.List(tags: tags) }
}

protocol CustomTestStringConvertible {
    var testDescription: String { get }
}
