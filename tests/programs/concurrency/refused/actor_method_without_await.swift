actor A { func f() {} }
func g(_ a: A) async {
    a.f()
}
