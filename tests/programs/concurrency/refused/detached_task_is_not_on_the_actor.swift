actor A {
    var n = 0
    func f() {
        Task.detached { self.n += 1 }
    }
}
