// C's random numbers. The seeded ones follow the published formulas, so a seed gives what it gives in C.

func arc4random() -> UInt32 { return UInt32(truncatingIfNeeded: _random()) }
func arc4random_uniform(_ bound: UInt32) -> UInt32 { return bound == 0 ? 0 : UInt32.random(in: 0..<bound) }

/// Each value is the sum of those 3 and 31 places before it.
struct _AdditiveGenerator {
    static var shared: _AdditiveGenerator = _AdditiveGenerator(seed: 1)

    var history: [UInt32] = []
    var position: Int = 3

    init(seed: UInt32) {
        var value: Int = Int(Int32(truncatingIfNeeded: max(seed, 1)))
        for _ in 0..<31 {
            history.append(UInt32(truncatingIfNeeded: value))
            value = (16807 * value % 0x7FFF_FFFF + 0x7FFF_FFFF) % 0x7FFF_FFFF
        }
        for _ in 0..<310 { _ = next() }
    }

    mutating func next() -> Int {
        let sum: UInt32 = history[position] &+ history[(position + 28) % 31]
        history[position] = sum
        position = (position + 1) % 31
        return Int(sum >> 1)
    }
}

var RAND_MAX: Int32 { return Int32.max }
func srandom(_ seed: UInt32) { _AdditiveGenerator.shared = _AdditiveGenerator(seed: seed) }
func srand(_ seed: UInt32) { srandom(seed) }
func random() -> Int { return _AdditiveGenerator.shared.next() }
func rand() -> Int32 { return Int32(random()) }

/// POSIX's linear congruential generator of 48 bits.
enum _Rand48 {
    static var state: UInt64 = 0

    static func next() -> UInt64 {
        state = (state &* 0x5_DEEC_E66D &+ 11) & 0xFFFF_FFFF_FFFF
        return state
    }
}

func srand48(_ seed: Int) { _Rand48.state = UInt64(UInt32(truncatingIfNeeded: seed)) << 16 | 0x330E }
func drand48() -> Double { return _scaled(Double(_Rand48.next()), -48) }
func lrand48() -> Int { return Int(_Rand48.next() >> 17) }
