// Running the main queue's blocks.

/// Runs them until the program exits.
func dispatchMain() -> Never {
    DispatchQueue._hasLeftMainThread = true
    while true { _ = DispatchQueue._runQueued(until: Int.max) }
}

extension DispatchQueue {
    /// Dispatch's own `dispatchMain()` ends the main thread, and runs the main queue on others. Only the first thread
    /// touches this.
    static var _hasLeftMainThread: Bool = false

    /// Runs the main queue's next block. False if there is none by the deadline.
    static func _runQueued(until deadline: Int) -> Bool {
        guard _mainIsReady.wait(until: deadline) else { return false }
        let turn: _Turn = _mainTurn!
        _mainTurn = nil
        main._claim()
        turn.perform()
        main._startAll(main._finishTurn())
        return true
    }
}
