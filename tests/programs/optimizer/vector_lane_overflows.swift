// The overflow in the middle of a batch comes before the index that is out of range.

@inline(never) func add(_ a: inout [Int32], _ b: [Int32], count: Int) {
    for i in 0..<count { a[i] += b[i] }
}

for danger in [Int32(1), 2, .max] {
    var a = [Int32](repeating: 1, count: 40), b = a
    b[21] = danger
    add(&a, b, count: danger == .max ? 41 : 40)
    print(a[20], a[21], a[39])
}
