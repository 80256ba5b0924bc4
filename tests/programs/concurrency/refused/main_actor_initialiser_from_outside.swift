@MainActor final class M { init(n: Int) {} }
final class C {
    init() { _ = M(n: 1) }
}
