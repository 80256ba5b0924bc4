actor A { var n = 0 }
func g(_ all: [A]) -> [Int] {
    all.map(\.n)
}
