// What the trap says when nothing can wake the main task.

/// A deadline that passes when every other thread waits without one.
var _untilNothingElseCanHappen: Int { return Int.max - 1 }

/// Ends the run. `tasks` says what the tasks wait for, and the runtime adds the threads.
@_sync @_extern("thread_deadlock") func _failInDeadlock(_ tasks: String) -> Never

/// What a suspended task waits for.
enum _Awaited {
    case nothing, time, continuation, stream, canceller
    case task(_Task)
    case group(_GroupState)
}

extension _Task {
    /// Follows the chain of tasks that wait for one another.
    @inline(never) final func describeWait(calling name: String = "the main task") -> String {
        var (text, task, seen): (String, _Task, [_Task]) = (name, self, [])
        while seen.count < 6 {
            seen.append(task)
            text += task.place
            switch task.awaited {
            case .task(let other):
                if seen.contains(where: { $0 === other }) { return text + (other === task ? " for itself" : " for one of these") }
                (text, task) = (text + " for a task, which", other)
            case .group(let group):
                guard let child = group.running.first else { return text + " for a task group" }
                (text, task) = (text + " for a group's child, which", child)
            case .continuation: return text + " for a continuation"
            case .stream: return text + " for a stream's next element"
            case .time: return text + " for a time that never comes"
            case .canceller: return text + " for its cancellation handler"
            case .nothing: return text + (task.frame == nil ? " in its thread" : " for an actor")
            }
        }
        return text + " waits for more"
    }

    /// " waits at main.swift:12", for the innermost of the program's functions.
    final var place: String {
        var (line, frame): (Int32, _Frame?) = (0, self.frame)
        while let current = frame {
            if current.line != 0 { line = current.line }
            frame = current.callee
        }
        return line == 0 ? " waits" : " waits at " + _place(ofLine: line)
    }
}
