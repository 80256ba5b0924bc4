// A literal takes its type from a member that a protocol's extension offers.
struct Reason: ExpressibleByStringLiteral {
    let text: String
    init(stringLiteral text: String) { self.text = text }
}
protocol Rule { var text: String { get } }
struct Ban: Rule { let text: String }
extension Rule where Self == Ban {
    static func ban(_ reason: Reason? = nil) -> Self { Ban(text: reason?.text ?? "none") }
}
func boxed(_ rules: any Rule...) { print(rules.map { $0.text }) }
func generic(_ rule: some Rule) { print(rule.text) }
boxed(.ban("late"), .ban())
generic(.ban("loud"))

// An operator that changes its left side is no match for a constant.
protocol Mask { static func & (left: Self, right: Self) -> Self }
extension Mask { static func & (left: Self, right: Self) -> Self { print("by value"); return left } }
struct Bits: Mask { static func & (left: inout Bits, right: Bits) -> Bits { print("in place"); return left } }
extension Bits: ExpressibleByIntegerLiteral { init(integerLiteral value: Int) {} }
let global = Bits()
func combine(_ given: Bits) {
    var variable = Bits()
    _ = Bits() & given
    _ = given & given
    _ = global & given
    _ = Bits(1) & given
    _ = variable & given
}
combine(global)
