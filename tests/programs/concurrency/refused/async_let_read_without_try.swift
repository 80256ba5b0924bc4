func f() async throws -> Int { 1 }
func g() async throws {
    async let n = f()
    print(await n)
}
