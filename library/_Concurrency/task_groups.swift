// Task groups.

struct TaskGroup<ChildTaskResult>: AsyncSequence {
    typealias Element = ChildTaskResult

    let _state: _Group<ChildTaskResult>

    var isEmpty: Bool { return _state.isEmpty }
    var isCancelled: Bool { return _state.isCancelled }
    func cancelAll() { _state.cancelAll() }

    mutating func addTask(priority: TaskPriority? = nil, operation: @escaping @Sendable () async -> ChildTaskResult) {
        _state.add(priority, operation)
    }

    mutating func addTaskUnlessCancelled(
        priority: TaskPriority? = nil, operation: @escaping @Sendable () async -> ChildTaskResult
    ) -> Bool {
        return _state.addUnlessCancelled(priority, operation)
    }

    mutating func next() async -> ChildTaskResult? {
        guard let result = await _state.next() else { return nil }
        return .some(result._success)
    }

    mutating func waitForAll() async { _ = await _state.drain() }

    func makeAsyncIterator() -> Iterator { return Iterator(_group: self) }

    struct Iterator: AsyncIteratorProtocol {
        var _group: TaskGroup<ChildTaskResult>

        mutating func next() async -> ChildTaskResult? { return await _group.next() }
    }
}

struct ThrowingTaskGroup<ChildTaskResult, Failure: Error>: AsyncSequence {
    typealias Element = ChildTaskResult

    let _state: _Group<ChildTaskResult>

    var isEmpty: Bool { return _state.isEmpty }
    var isCancelled: Bool { return _state.isCancelled }
    func cancelAll() { _state.cancelAll() }

    mutating func addTask(priority: TaskPriority? = nil, operation: @escaping @Sendable () async throws -> ChildTaskResult) {
        _state.add(priority, operation)
    }

    mutating func addTaskUnlessCancelled(
        priority: TaskPriority? = nil, operation: @escaping @Sendable () async throws -> ChildTaskResult
    ) -> Bool {
        return _state.addUnlessCancelled(priority, operation)
    }

    mutating func next() async throws -> ChildTaskResult? {
        guard let result = await _state.next() else { return nil }
        return .some(try result.get())
    }

    mutating func nextResult() async -> Result<ChildTaskResult, Failure>? {
        return await _state.next()?.mapError({ $0 as! Failure })
    }

    mutating func waitForAll() async throws {
        if let error = await _state.drain() { throw error }
    }

    func makeAsyncIterator() -> Iterator { return Iterator(_group: self) }

    struct Iterator: AsyncIteratorProtocol {
        /// Nil after an error.
        var _group: ThrowingTaskGroup<ChildTaskResult, Failure>?

        mutating func next() async throws -> ChildTaskResult? {
            guard var group = _group.take() else { return nil }
            let element: ChildTaskResult? = try await group.next()
            _group = group
            return element
        }
    }
}

struct DiscardingTaskGroup {
    let _state: _Group<Void>

    var isEmpty: Bool { return _state.isEmpty }
    var isCancelled: Bool { return _state.isCancelled }
    func cancelAll() { _state.cancelAll() }

    mutating func addTask(priority: TaskPriority? = nil, operation: @escaping @Sendable () async -> Void) {
        _state.add(priority, operation)
    }

    mutating func addTaskUnlessCancelled(
        priority: TaskPriority? = nil, operation: @escaping @Sendable () async -> Void
    ) -> Bool {
        return _state.addUnlessCancelled(priority, operation)
    }
}

struct ThrowingDiscardingTaskGroup<Failure: Error> {
    let _state: _Group<Void>

    var isEmpty: Bool { return _state.isEmpty }
    var isCancelled: Bool { return _state.isCancelled }
    func cancelAll() { _state.cancelAll() }

    mutating func addTask(priority: TaskPriority? = nil, operation: @escaping @Sendable () async throws -> Void) {
        _state.add(priority, operation)
    }

    mutating func addTaskUnlessCancelled(
        priority: TaskPriority? = nil, operation: @escaping @Sendable () async throws -> Void
    ) -> Bool {
        return _state.addUnlessCancelled(priority, operation)
    }
}

func withTaskGroup<ChildTaskResult, GroupResult>(
    of childTaskResultType: ChildTaskResult.Type, returning returnType: GroupResult.Type = GroupResult.self,
    body: (inout TaskGroup<ChildTaskResult>) async -> GroupResult
) async -> GroupResult {
    return await _Group<ChildTaskResult>.run(discarding: false, { (state: _Group<ChildTaskResult>) async -> GroupResult in
        var group: TaskGroup<ChildTaskResult> = TaskGroup<ChildTaskResult>(_state: state)
        return await body(&group)
    })
}

func withThrowingTaskGroup<ChildTaskResult, GroupResult>(
    of childTaskResultType: ChildTaskResult.Type, returning returnType: GroupResult.Type = GroupResult.self,
    body: (inout ThrowingTaskGroup<ChildTaskResult, any Error>) async throws -> GroupResult
) async rethrows -> GroupResult {
    return try await _Group<ChildTaskResult>.run(discarding: false, {
        (state: _Group<ChildTaskResult>) async throws -> GroupResult in
        var group = ThrowingTaskGroup<ChildTaskResult, any Error>(_state: state)
        return try await body(&group)
    })
}

func withDiscardingTaskGroup<GroupResult>(
    returning returnType: GroupResult.Type = GroupResult.self, body: (inout DiscardingTaskGroup) async -> GroupResult
) async -> GroupResult {
    return await _Group<Void>.run(discarding: true, { (state: _Group<Void>) async -> GroupResult in
        var group: DiscardingTaskGroup = DiscardingTaskGroup(_state: state)
        return await body(&group)
    })
}

func withThrowingDiscardingTaskGroup<GroupResult>(
    returning returnType: GroupResult.Type = GroupResult.self,
    body: (inout ThrowingDiscardingTaskGroup<any Error>) async throws -> GroupResult
) async throws -> GroupResult {
    return try await _Group<Void>.run(discarding: true, { (state: _Group<Void>) async throws -> GroupResult in
        var group = ThrowingDiscardingTaskGroup<any Error>(_state: state)
        let result: GroupResult = try await body(&group)
        if let error = await state.drain() { throw error }
        return result
    })
}
