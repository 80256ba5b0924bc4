// A function may be cast to a type that throws, but not back.
struct Failure: Error {}
let step = 2
let plain: Any = { (value: inout Int) -> Int in value += step; return value * 10 }
let failing: Any = { () throws -> Int in throw Failure() }
var total = 1
if let call = plain as? (inout Int) throws -> Int { print(try call(&total), total) }
print(failing is () -> Int, failing is () throws -> Int, plain is (Int) throws -> Int)
