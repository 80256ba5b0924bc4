// Arguments whose own overload depends on the parameter.
let g = Dictionary(grouping: ["ant", "bee"]) { $0.count }
let a = [1, 2, 3]
let u8: UInt8 = 2
print(g.count, Character(UnicodeScalar(65)), String(UnicodeScalar(97)), a.reversed() == [2, 1, 3], u8 < a.count, u8 == 2)

struct Time {
    static func now() -> Time { Time() }
    static func + (time: Time, seconds: Double) -> Time { time }
}
func wait(until: Time) {}
func wait(until: Int) {}
let delay = 0.5
wait(until: .now() + delay)
wait(until: .now() + 1)
let third: Float = 1 / 3 * .pi
print(4 / 3 * .pi * delay, Swift.type(of: third))
