func f() async {}
func g() async {
    defer { await f() }
    print(1)
}
