func f() async -> Int { 1 }
func g() async {
    async let n = f()
    print(n)
}
