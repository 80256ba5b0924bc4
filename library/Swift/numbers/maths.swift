// `min`, `max` and `abs`.

func min<T: Comparable>(_ x: T, _ y: T) -> T { return y < x ? y : x }
func max<T: Comparable>(_ x: T, _ y: T) -> T { return y >= x ? y : x }

func min<T: Comparable>(_ x: T, _ y: T, _ z: T) -> T { return min(min(x, y), z) }
func max<T: Comparable>(_ x: T, _ y: T, _ z: T) -> T { return max(max(x, y), z) }

func min<T: Comparable>(_ x: T, _ y: T, _ z: T, _ w: T, _ rest: T...) -> T {
    var least: T = min(min(x, y, z), w)
    for value in rest { least = min(least, value) }
    return least
}

func max<T: Comparable>(_ x: T, _ y: T, _ z: T, _ w: T, _ rest: T...) -> T {
    var greatest: T = max(max(x, y, z), w)
    for value in rest { greatest = max(greatest, value) }
    return greatest
}

// Inside a sequence, `min` and `max` name its methods.
func _lesser(_ x: Int, _ y: Int) -> Int { return y < x ? y : x }
func _greater(_ x: Int, _ y: Int) -> Int { return y > x ? y : x }

// Subtracting from zero, unlike negating, gives 0.0 for either zero.
func abs<T: SignedNumeric & Comparable>(_ x: T) -> T {
    let zero: T = 0
    // Only the least integer overflows here, and it would in any case. Both choices being ready, no branch is needed.
    let negated: T = zero - x
    return x <= zero ? negated : x
}
