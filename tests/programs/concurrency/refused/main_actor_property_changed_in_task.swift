@MainActor final class M { var n = 0 }
func g(_ m: M) {
    Task { m.n = 1 }
}
