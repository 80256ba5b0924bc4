actor A { func f() {} }
func g(_ a: A) {
    let method = a.f
    method()
}
