// `held` keeps the old object to the end of its scope, whichever count it ends up with.

final class Noisy {
    deinit { print("deinit") }
}

var slot: Noisy?

@inline(never) func fill() { slot = Noisy() }
@inline(never) func lend(_ value: Noisy?) { print(value != nil) }

func run() {
    fill()
    let held = slot
    lend(held)
    slot = nil
    print("overwritten")
}

run()
