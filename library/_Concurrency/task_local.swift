// `@TaskLocal`. A task's bindings are a list that never changes, so a new task shares its creator's.

class _Binding {
    final let key: ObjectIdentifier
    final let outer: _Binding?

    init(key: ObjectIdentifier, outer: _Binding?) {
        self.key = key
        self.outer = outer
    }
}

final class _BoundValue<Value>: _Binding {
    let value: Value

    init(_ value: Value, key: ObjectIdentifier, outer: _Binding?) {
        self.value = value
        super.init(key: key, outer: outer)
    }
}

@propertyWrapper final class TaskLocal<Value>: CustomStringConvertible {
    let _defaultValue: Value

    init(wrappedValue defaultValue: Value) { _defaultValue = defaultValue }

    var wrappedValue: Value { return get() }
    var projectedValue: TaskLocal<Value> { return self }
    var description: String { return "\(type(of: self))(defaultValue: \(_defaultValue))" }

    func get() -> Value {
        var rest: _Binding? = _RunningTasks.current?.bindings
        while let binding = rest {
            if binding.key == ObjectIdentifier(self) { return (binding as! _BoundValue<Value>).value }
            rest = binding.outer
        }
        return _defaultValue
    }

    @discardableResult func withValue<R>(_ value: Value, operation: () async throws -> R) async rethrows -> R {
        let task: _Task = await _thisTask()
        _bind(value, in: task)
        defer { task.bindings = task.bindings?.outer }
        return try await operation()
    }

    /// Outside any task, one that has no body keeps the bindings.
    @discardableResult func withValue<R>(_ value: Value, operation: () throws -> R) rethrows -> R {
        let task: _Task = _RunningTasks.current ?? _Task(priority: .medium, bindings: nil)
        let outer: _Task? = _RunningTasks.replace(on: _threadNumber(), with: task)
        _bind(value, in: task)
        defer {
            task.bindings = task.bindings?.outer
            _ = _RunningTasks.replace(on: _threadNumber(), with: outer)
        }
        return try operation()
    }

    func _bind(_ value: Value, in task: _Task) {
        task.bindings = _BoundValue<Value>(value, key: ObjectIdentifier(self), outer: task.bindings)
    }
}
