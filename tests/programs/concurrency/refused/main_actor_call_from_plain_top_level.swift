@MainActor final class M { func f() {} }
func g(_ m: M) {}
@MainActor func h() {}
h()
