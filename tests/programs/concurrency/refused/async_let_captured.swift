func f() async -> Int { 1 }
func g() async {
    async let n = f()
    let read = { await n }
    print(await read())
}
