func keep(_ action: @escaping () -> Void) {}
func run(_ action: () -> Void) { action() }

final class Clicker {
    static var total = 0
    var clicks = 0
    lazy var doubled: Int = { clicks * 2 }()
    func click() {}

    func implicit() {
        keep { clicks += 1 } // error: requires explicit 'self'
        keep { click() } // error: requires explicit 'self'
        keep { run { click() } } // error: requires explicit 'self'
        let local = { click() } // error: requires explicit 'self'
        local()
    }

    func explicit() {
        keep { self.clicks += 1 }
        keep { [self] in click() }
        keep { [unowned self] in click() }
        keep { [weak self] in
            guard let self else { return }
            click()
        }
        keep(click)
        run { click() }
        func nested() { click() }
        keep(nested)
        keep { [clicks] in print(clicks) }
    }

    static func reset() { keep { total = 0 } }
}
