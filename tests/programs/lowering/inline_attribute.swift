// `@inline` is a request to the optimiser, and changes nothing that the program does.
struct Meter {
    var reading = 1

    @inline(__always) var doubled: Int { reading * 2 }
    var tripled: Int {
        @inline(never) get { reading * 3 }
    }

    @inline(never) init() {}
    @inline(__always) mutating func advance() { reading += doubled }
}

@inline(__always) func countDown(_ n: Int) -> Int { n == 0 ? 0 : 1 + countDown(n - 1) }
@inline(never) func show(_ meter: Meter) { print(meter.reading, meter.tripled) }

var meter = Meter()
for _ in 0..<countDown(2) { meter.advance() }
show(meter)
