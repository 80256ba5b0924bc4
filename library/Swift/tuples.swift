// Comparison of tuples, part by part.

func == <A: Equatable, B: Equatable>(lhs: (A, B), rhs: (A, B)) -> Bool { return lhs.0 == rhs.0 && lhs.1 == rhs.1 }

func != <A: Equatable, B: Equatable>(lhs: (A, B), rhs: (A, B)) -> Bool { return !(lhs == rhs) }

func < <A: Comparable, B: Comparable>(lhs: (A, B), rhs: (A, B)) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 < rhs.0 : lhs.1 < rhs.1
}

func <= <A: Comparable, B: Comparable>(lhs: (A, B), rhs: (A, B)) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 <= rhs.0 : lhs.1 <= rhs.1
}

func > <A: Comparable, B: Comparable>(lhs: (A, B), rhs: (A, B)) -> Bool { return rhs < lhs }

func >= <A: Comparable, B: Comparable>(lhs: (A, B), rhs: (A, B)) -> Bool { return rhs <= lhs }

func == <A: Equatable, B: Equatable, C: Equatable>(lhs: (A, B, C), rhs: (A, B, C)) -> Bool {
    return lhs.0 == rhs.0 && lhs.1 == rhs.1 && lhs.2 == rhs.2
}

func != <A: Equatable, B: Equatable, C: Equatable>(lhs: (A, B, C), rhs: (A, B, C)) -> Bool { return !(lhs == rhs) }

func < <A: Comparable, B: Comparable, C: Comparable>(lhs: (A, B, C), rhs: (A, B, C)) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 < rhs.0 : (lhs.1, lhs.2) < (rhs.1, rhs.2)
}

func <= <A: Comparable, B: Comparable, C: Comparable>(lhs: (A, B, C), rhs: (A, B, C)) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 <= rhs.0 : (lhs.1, lhs.2) <= (rhs.1, rhs.2)
}

func > <A: Comparable, B: Comparable, C: Comparable>(lhs: (A, B, C), rhs: (A, B, C)) -> Bool { return rhs < lhs }

func >= <A: Comparable, B: Comparable, C: Comparable>(lhs: (A, B, C), rhs: (A, B, C)) -> Bool { return rhs <= lhs }

func == <A: Equatable, B: Equatable, C: Equatable, D: Equatable>(lhs: (A, B, C, D), rhs: (A, B, C, D)) -> Bool {
    return lhs.0 == rhs.0 && lhs.1 == rhs.1 && lhs.2 == rhs.2 && lhs.3 == rhs.3
}

func != <A: Equatable, B: Equatable, C: Equatable, D: Equatable>(lhs: (A, B, C, D), rhs: (A, B, C, D)) -> Bool {
    return !(lhs == rhs)
}

func < <A: Comparable, B: Comparable, C: Comparable, D: Comparable>(lhs: (A, B, C, D), rhs: (A, B, C, D)) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 < rhs.0 : (lhs.1, lhs.2, lhs.3) < (rhs.1, rhs.2, rhs.3)
}

func <= <A: Comparable, B: Comparable, C: Comparable, D: Comparable>(lhs: (A, B, C, D), rhs: (A, B, C, D)) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 <= rhs.0 : (lhs.1, lhs.2, lhs.3) <= (rhs.1, rhs.2, rhs.3)
}

func > <A: Comparable, B: Comparable, C: Comparable, D: Comparable>(lhs: (A, B, C, D), rhs: (A, B, C, D)) -> Bool {
    return rhs < lhs
}

func >= <A: Comparable, B: Comparable, C: Comparable, D: Comparable>(lhs: (A, B, C, D), rhs: (A, B, C, D)) -> Bool {
    return rhs <= lhs
}

func == <A: Equatable, B: Equatable, C: Equatable, D: Equatable, E: Equatable>(
    lhs: (A, B, C, D, E), rhs: (A, B, C, D, E)
) -> Bool {
    return lhs.0 == rhs.0 && lhs.1 == rhs.1 && lhs.2 == rhs.2 && lhs.3 == rhs.3 && lhs.4 == rhs.4
}

func != <A: Equatable, B: Equatable, C: Equatable, D: Equatable, E: Equatable>(
    lhs: (A, B, C, D, E), rhs: (A, B, C, D, E)
) -> Bool {
    return !(lhs == rhs)
}

func < <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable>(
    lhs: (A, B, C, D, E), rhs: (A, B, C, D, E)
) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 < rhs.0 : (lhs.1, lhs.2, lhs.3, lhs.4) < (rhs.1, rhs.2, rhs.3, rhs.4)
}

func <= <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable>(
    lhs: (A, B, C, D, E), rhs: (A, B, C, D, E)
) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 <= rhs.0 : (lhs.1, lhs.2, lhs.3, lhs.4) <= (rhs.1, rhs.2, rhs.3, rhs.4)
}

func > <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable>(
    lhs: (A, B, C, D, E), rhs: (A, B, C, D, E)
) -> Bool {
    return rhs < lhs
}

func >= <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable>(
    lhs: (A, B, C, D, E), rhs: (A, B, C, D, E)
) -> Bool {
    return rhs <= lhs
}

func == <A: Equatable, B: Equatable, C: Equatable, D: Equatable, E: Equatable, F: Equatable>(
    lhs: (A, B, C, D, E, F), rhs: (A, B, C, D, E, F)
) -> Bool {
    return lhs.0 == rhs.0 && lhs.1 == rhs.1 && lhs.2 == rhs.2 && lhs.3 == rhs.3 && lhs.4 == rhs.4 && lhs.5 == rhs.5
}

func != <A: Equatable, B: Equatable, C: Equatable, D: Equatable, E: Equatable, F: Equatable>(
    lhs: (A, B, C, D, E, F), rhs: (A, B, C, D, E, F)
) -> Bool {
    return !(lhs == rhs)
}

func < <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable, F: Comparable>(
    lhs: (A, B, C, D, E, F), rhs: (A, B, C, D, E, F)
) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 < rhs.0 : (lhs.1, lhs.2, lhs.3, lhs.4, lhs.5) < (rhs.1, rhs.2, rhs.3, rhs.4, rhs.5)
}

func <= <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable, F: Comparable>(
    lhs: (A, B, C, D, E, F), rhs: (A, B, C, D, E, F)
) -> Bool {
    return lhs.0 != rhs.0 ? lhs.0 <= rhs.0 : (lhs.1, lhs.2, lhs.3, lhs.4, lhs.5) <= (rhs.1, rhs.2, rhs.3, rhs.4, rhs.5)
}

func > <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable, F: Comparable>(
    lhs: (A, B, C, D, E, F), rhs: (A, B, C, D, E, F)
) -> Bool {
    return rhs < lhs
}

func >= <A: Comparable, B: Comparable, C: Comparable, D: Comparable, E: Comparable, F: Comparable>(
    lhs: (A, B, C, D, E, F), rhs: (A, B, C, D, E, F)
) -> Bool {
    return rhs <= lhs
}

func == (lhs: (), rhs: ()) -> Bool { return true }
func != (lhs: (), rhs: ()) -> Bool { return false }
