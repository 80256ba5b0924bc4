// Nothing can wake either task, so the run ends. Swift hangs.
actor A {
    var task: Task<Int, Never>?
    func go() async -> Int {
        if let task { return await task.value }
        let t = Task { await go() }
        task = t
        return await t.value
    }
}
print("before")
print(await A().go())
