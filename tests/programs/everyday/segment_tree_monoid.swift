protocol Monoid { static var empty: Self { get }; static func <> (l: Self, r: Self) -> Self }
infix operator <>: AdditionPrecedence
struct Sum: Monoid { var v: Int; static let empty = Sum(v: 0); static func <> (l: Sum, r: Sum) -> Sum { Sum(v: l.v + r.v) } }
struct Max<T: FixedWidthInteger>: Monoid { var v: T; static var empty: Max { .init(v: .min) }; static func <> (l: Max, r: Max) -> Max { l.v > r.v ? l : r } }
extension String: Monoid { static var empty: String { "" }; static func <> (l: String, r: String) -> String { l + r } }
extension Optional: Monoid where Wrapped: Monoid {
    static var empty: Optional { nil }
    static func <> (l: Self, r: Self) -> Self { switch (l, r) { case let (a?, b?): a <> b; default: l ?? r } }
}
struct SegmentTree<M: Monoid> {
    private var t: [M]; let n: Int
    init(_ a: [M]) { n = a.count; t = Array(repeating: .empty, count: n) + a; for i in (1..<n).reversed() { t[i] = t[2 * i] <> t[2 * i + 1] } }
    subscript<R: RangeExpression>(r: R) -> M where R.Bound == Int {
        let r = r.relative(to: 0..<n)
        var (lo, hi, a, b) = (r.lowerBound + n, r.upperBound + n, M.empty, M.empty)
        while lo < hi { if lo & 1 != 0 { a = a <> t[lo]; lo += 1 }; if hi & 1 != 0 { hi -= 1; b = t[hi] <> b }; lo /= 2; hi /= 2 }
        return a <> b
    }
}
print(SegmentTree((1...8).map(Sum.init))[2...5], SegmentTree([3, 9, 4, 1].map { Max<Int8>(v: $0) })[2...], SegmentTree(["a", "b", "c", "d"])[..<3])
print(["x", nil, "y"].reduce(String?.empty, <>) as Any)
