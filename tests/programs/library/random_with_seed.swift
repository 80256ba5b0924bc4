// A seeded generator gives the values that it gives in Swift.
struct SplitMix: RandomNumberGenerator {
    var state: UInt64
    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var z = state
        z = (z ^ (z >> 30)) &* 0xBF58_476D_1CE4_E5B9
        z = (z ^ (z >> 27)) &* 0x94D0_49BB_1331_11EB
        return z ^ (z >> 31)
    }
}

var generator = SplitMix(state: 1)
for _ in 0..<3 {
    print(Int.random(in: -5..<100, using: &generator), UInt8.random(in: 1...200, using: &generator), Bool.random(using: &generator))
    print(Double.random(in: 0..<1, using: &generator), Double.random(in: -1...1, using: &generator), Float.random(in: 0...1, using: &generator))
}
print((1...8).shuffled(using: &generator), ["a", "b", "c"].randomElement(using: &generator)!)
print((1...6).contains(Int.random(in: 1...6)), [1, 2, 3].shuffled().sorted(), [Int]().randomElement() as Any)
