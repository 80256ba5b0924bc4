func f() async -> Bool { true }
func g(_ flag: Bool) async -> Bool {
    await flag && f()
}
