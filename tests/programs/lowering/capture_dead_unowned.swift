// Capturing an `unowned let` variable reads it. Capturing an `unowned var`, or a capture again, does not.

final class Target {
    var number = 1
}

func call(_ body: @escaping () -> Void) { body() }

func run(reads: Bool) {
    var target: Target? = Target()
    unowned let constant = target!
    unowned var variable = target!
    variable = target!
    let outer = { [unowned listed = target!] in call { print("listed", reads ? listed.number : 0) } }
    call { print("alive", constant.number) }
    target = nil
    outer()
    call { print("variable", reads ? variable.number : 0) }
    call { print("constant", reads ? constant.number : 0) }
}

run(reads: false)
