@MainActor final class M {
    func stop() {}
    deinit { stop() }
}
