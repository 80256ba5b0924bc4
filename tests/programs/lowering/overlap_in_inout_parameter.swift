// A nested function and the closure that it is given both change the same `inout` parameter at once. swiftc does not
// notice, and leaves the result undefined.
func twice(_ value: inout Int, _ body: () -> Void) {
    value += 1
    body()
    value += 1
}

func change(_ pair: inout (Int, Int)) {
    func first(_ body: () -> Void) { twice(&pair.0, body) }
    first { pair.1 += 10 }
    print(pair)
    first { pair.0 += 10 }
}

var pair = (0, 0)
change(&pair)
