@MainActor func f() {}
func g() {
    f()
}
