actor A {
    func g() {}
    func f() {
        Task { [weak self] in self?.g() }
    }
}
