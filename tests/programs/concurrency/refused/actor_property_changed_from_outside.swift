actor A { var n = 0 }
func g(_ a: A) async {
    await a.n += 1
}
