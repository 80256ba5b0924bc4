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
