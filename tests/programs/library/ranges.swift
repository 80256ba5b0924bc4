// Ranges and strides as values, patterns and collections.
let open = 2..<6, closed = 2...6
print(open, closed, [open], open.count, closed.count, open.contains(6), closed.contains(6), (3..<3).isEmpty)
print(Array(open), Array(closed.reversed()), closed.map { $0 * $0 }, open.first!, closed.last!, closed.reduce(0, +))
print(open.overlaps(5..<9), open.overlaps(6...9), closed.clamped(to: 0...4), open.dropFirst(), Array(closed.suffix(2)))
print((0.0...1.0).contains(0.5), ("a"..."f").contains("c"), 1...5 ~= 3, open == 2..<6)
for score in [-1, 0, 59, 60, 100] {
    switch score {
    case ..<0: print("negative")
    case 0..<60: print("fail")
    case 60...99: print("pass")
    case 100...: print("perfect")
    default: break
    }
}
for byte in UInt8(253)...UInt8.max { print(byte, terminator: " ") }
print(Array(stride(from: 10, to: 0, by: -3)), Array(stride(from: 0, through: 9, by: 3)), Array(stride(from: 1, to: 1, by: 1)))
print(Array(stride(from: Int.max - 3, through: Int.max, by: 2)), Array(stride(from: UInt8(4), through: 0, by: -2)))
for (number, letter) in zip(1..., ["a", "b"]) { print(number, letter) }
print(Array((5...).prefix(3)))
