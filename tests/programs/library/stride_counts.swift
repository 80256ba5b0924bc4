// Integer strides at the ends of their types, where one more step would overflow.

print(Array(stride(from: Int8(120), to: 127, by: 3)), Array(stride(from: Int8(121), through: 127, by: 3)))
print(Array(stride(from: Int8.min, through: .max, by: 255)), Array(stride(from: Int8.max, to: .min, by: -100)))
print(Array(stride(from: UInt8(9), through: 0, by: -3)), Array(stride(from: UInt8(0), to: 200, by: 255)))
print(Array(stride(from: Int.min, through: .max, by: .max)), Array(stride(from: Int.max, to: .min, by: .min)))
print(Array(stride(from: UInt.max - 4, through: .max, by: 2)), Array(stride(from: Int.min, through: .max, by: 1).prefix(2)))
print(Array(stride(from: 5, to: 5, by: 1)), Array(stride(from: 5, through: 5, by: -1)), Array(stride(from: 5, to: 9, by: -1)))
print(Array(stride(from: 0.0, through: 1, by: 0.25)), Array(stride(from: 1.0, to: 0, by: -0.5)))
var iterator = stride(from: 0, to: 3, by: 2).makeIterator()
for _ in 0..<4 { print(iterator.next() ?? -1, terminator: " ") }
print()

struct Day: Strideable {
    let number: Int
    func distance(to other: Day) -> Int { other.number - number }
    func advanced(by days: Int) -> Day {
        print("after", number)
        return Day(number: number + days)
    }
}
for day in stride(from: Day(number: 1), through: Day(number: 3), by: 1) { print(day.number) }
print(Array(stride(from: Int8(-100), through: 40, by: 150)))
