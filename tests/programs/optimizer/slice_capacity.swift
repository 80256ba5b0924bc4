// The capacity shows whether the slice was shared when it was written.

@inline(never) func build() -> [Int] { var a = [1, 2, 3]; a.reserveCapacity(100); return a }
@inline(never) func f() {
    let all = build()
    var slice = all[0..<3]
    slice[0] = 5
    print(Array(slice).capacity)
}
f()
