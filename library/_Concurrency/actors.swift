// Actors and global actors.

protocol Actor: AnyObject, Sendable {}

protocol GlobalActor {
    associatedtype ActorType: Actor
    static var shared: ActorType { get }
}

@globalActor actor MainActor {
    static let shared: MainActor = MainActor()

    @discardableResult static func run<T>(resultType: T.Type = T.self, body: @MainActor () throws -> T) async rethrows -> T {
        return try await body()
    }

    static func assumeIsolated<T>(_ operation: @MainActor () throws -> T) rethrows -> T {
        preconditionIsolated()
        return try operation()
    }

    static func preconditionIsolated(_ message: @autoclosure () -> String = "") {
        if _threadNumber() != 0 { _fail("precondition", "this code is not running on the main actor. " + message()) }
    }

    static func assertIsolated(_ message: @autoclosure () -> String = "") { preconditionIsolated(message()) }
}

extension Actor {
    nonisolated func preconditionIsolated(_ message: @autoclosure () -> String = "") {
        if _RunningTasks.current?.executor.isSame(as: .actor(_state(ofActor: self))) ?? false { return }
        _fail("precondition", "this code is not running on the actor. " + message())
    }

    nonisolated func assertIsolated(_ message: @autoclosure () -> String = "") { preconditionIsolated(message()) }
}
