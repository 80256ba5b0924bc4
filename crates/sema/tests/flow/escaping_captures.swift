func keep(_ action: @escaping () -> Void) {}
func run(_ action: () -> Void) { action() }

func parameters(_ action: () -> Void, _ total: inout Int) {
    keep { action() } // error: escaping closure captures non-escaping parameter 'action'
    keep { run { total += 1 } } // error: escaping closure captures 'inout' parameter 'total'
    func bump() { total += 1 }
    keep(bump) // error: escaping closure captures 'inout' parameter 'total'
    run(bump)
    run { total += 1 }
    keep { [total] in print(total) }
    _ = { total += 1 }()
}

struct Counter {
    var count = 0
    init() {
        keep { print(count) } // error: escaping closure captures mutating 'self'
    }
    mutating func later() {
        keep { self.count += 1 } // error: escaping closure captures mutating 'self'
        keep { [self] in print(count) }
        run { count += 1 }
    }
    func show() { keep { print(count) } }
}
