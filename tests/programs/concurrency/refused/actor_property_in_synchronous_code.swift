actor A { var n = 0 }
func g(_ a: A) -> Int {
    a.n
}
