var stored: [() -> Void] = []
func keep(_ action: @escaping () -> Void) { stored.append(action) }
func run(_ action: () -> Void) { action() }
func attempt(_ action: () throws -> Void) { try? action() }

func escapes(_ action: () -> Void) -> () -> Void {
    keep(action) // error: non-escaping parameter 'action'
    stored.append(action) // error: non-escaping parameter 'action'
    stored = [action] // error: non-escaping parameter 'action'
    let alias = action
    alias()
    return alias // error: non-escaping parameter 'action'
}

func staysInside(_ action: () -> Void, _ transform: (Int) -> Int) {
    action()
    run(action)
    attempt(action)
    run { run { action() } }
    func again(_ inner: () -> Void) { inner(); action() }
    again(action)
    let results: [Int?] = [1].map(transform)
    print(results)
}

typealias Keeper = (@escaping () -> Void) -> Void
func toValues(_ action: () -> Void, _ runner: (() -> Void) -> Void, _ keeper: Keeper?) {
    runner(action)
    keeper?(action) // error: non-escaping parameter 'action'
}
