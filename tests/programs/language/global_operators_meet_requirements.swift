// An operator function at file scope meets a protocol's requirement, as a static one does.
infix operator <>

protocol Combining {
    static func <> (a: Self, b: Self) -> Self
    static prefix func - (a: Self) -> Self
}

func <> (a: Int, b: Int) -> Int { a * 10 + b }
func <> <T>(a: [T], b: [T]) -> [T] { a + b }
prefix func - <T>(a: [T]) -> [T] { a.reversed() }

extension Int: Combining {}
extension Array: Combining {}

func mirror<T: Combining>(_ value: T) -> T { value <> -value }
print(mirror(3), mirror(["a", "b"]))

// It also beats a derived member and a default one.
enum Level: Int, Comparable { case low, high }
func == (a: Level, b: Level) -> Bool { true }
func < (a: Level, b: Level) -> Bool { a.rawValue > b.rawValue }

struct Odd: Equatable {}
func != (a: Odd, b: Odd) -> Bool { true }

print([Level.low].contains(.high), [Level.low, .high].sorted(), Level.low > .high, Odd() != Odd(), Odd() == Odd())
