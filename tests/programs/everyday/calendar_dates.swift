enum Weekday: Int, CaseIterable { case monday = 1, tuesday, wednesday, thursday, friday, saturday, sunday
    var isWeekend: Bool { [.saturday, .sunday].contains(self) }
    var next: Self { Self.allCases[rawValue % Self.allCases.count] } }
struct Day: Strideable, Hashable, CustomStringConvertible {
    let ordinal: Int
    static let lengths = [31, 28, 31, 30]
    func distance(to o: Day) -> Int { o.ordinal - ordinal }
    func advanced(by n: Int) -> Day { Day(ordinal: ordinal + n) }
    var weekday: Weekday { Weekday(rawValue: ordinal % 7 + 1)! }
    var description: String { var d = ordinal, m = 0; while d >= Day.lengths[m] { d -= Day.lengths[m]; m += 1 }; return "\(m + 1)/\(d + 1)" }
}
extension Day: LosslessStringConvertible {
    init?(_ s: String) {
        let p = s.split(separator: "/").compactMap { Int($0) }
        guard p.count == 2, Day.lengths.indices ~= p[0] - 1 else { return nil }
        ordinal = Day.lengths.prefix(p[0] - 1).reduce(p[1] - 1, +)
    }
}
let trip = Day("1/29")!...Day("2/5")!
print(trip.count, trip.filter(\.weekday.isWeekend), Day("9/1") as Any, trip.overlaps(Day("2/5")!..<Day("3/1")!))
for d in stride(from: trip.lowerBound, to: Day("3/1")!, by: 14) { print(d, d.weekday.next, String(d)) }
