// A variable that only some paths consume dies where the paths meet.
final class Token {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
struct Refusal: Error {}
func spend(_ token: consuming Token) { print("spend", token.name) }
func check(_ passes: Bool) throws { if !passes { throw Refusal() } }

func branches(_ choice: Int) {
    let first = Token("first")
    if choice == 0 { spend(consume first) } else { print("kept") }
    print("after if")
    var second = Token("second")
    switch choice {
    case 0: spend(consume second)
    default: print("kept")
    }
    print("after switch")
    second = Token("again")
    if choice == 0 {
        spend(consume second)
        second = Token("refilled")
    }
    print("still", second.name)
}

func caught(_ passes: Bool, _ token: consuming Token) {
    do {
        try check(passes)
        spend(token)
    } catch {
        print("caught")
    }
    print("after do")
}

branches(0)
branches(1)
caught(true, Token("passed"))
caught(false, Token("failed"))
