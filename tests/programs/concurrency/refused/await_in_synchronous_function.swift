func f() async {}
func g() {
    await f()
}
