@_marker protocol Tagged {}
@usableFromInline @_fixed_layout class Node: Tagged {
    @inlinable @inline(__always) init() {}
    var next: Node? { nil }
}

final class Loop: Node {
    override var next: Loop? { self }
    deinit { print("deinit") }
}

@_disfavoredOverload func pick(_ value: Int) { print("int") }
func pick(_ value: some Equatable) { print("generic") }

let increment: @convention(c) (Int32) -> Int32 = { $0 + 1 }
print(increment(1), Loop().next?.next == nil, (Loop() as Node).next == nil)
pick(1)
