func f(_ n: inout Int) async {}
actor A {
    var n = 0
    func g() async { await f(&n) }
}
