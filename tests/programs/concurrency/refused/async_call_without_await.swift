func f() async {}
func g() async {
    f()
}
