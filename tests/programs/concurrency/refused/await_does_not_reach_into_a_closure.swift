func f() async {}
func run(_ body: () async -> Void) async {}
await run {
    f()
}
