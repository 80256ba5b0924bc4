// Ending and pausing the process.

@_extern("exit") func exit(_ status: Int32) -> Never

var EXIT_SUCCESS: Int32 { return 0 }
var EXIT_FAILURE: Int32 { return 1 }

@discardableResult func sleep(_ seconds: UInt32) -> UInt32 {
    _sleep(until: _now() + Int(seconds) * 1_000_000_000)
    return 0
}

@discardableResult func usleep(_ microseconds: UInt32) -> Int32 {
    _sleep(until: _now() + Int(microseconds) * 1000)
    return 0
}

func abort() -> Never { _trap("fatal", "the program called 'abort'") }

// MARK: Clocks

/// Seconds since 1970.
@_extern("wall_clock") func _wallClock() -> Double

var CLOCKS_PER_SEC: Int { return 1_000_000 }
@_extern("cpu_clock") func clock() -> Int

@discardableResult func time(_ result: UnsafeMutablePointer<Int>!) -> Int {
    let seconds: Int = Int(_wallClock())
    result?.pointee = seconds
    return seconds
}
