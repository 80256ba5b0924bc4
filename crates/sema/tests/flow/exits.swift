enum Side { case left, right }
struct Failure: Error {}
func stop() -> Never { fatalError() }

func partial(_ n: Int) -> Int {
    if n > 0 { return 1 }
} // error: missing return in a function expected to return 'Int'

func loopMayNotRun(_ items: [Int]) -> Int {
    for item in items { return item }
} // error: missing return

func breaksOut(_ n: Int) -> Int {
    while true {
        if n > 0 { break }
        return 1
    }
} // error: missing return

func breaksSwitch(_ side: Side) -> Int {
    switch side {
    case .left: return 1
    case .right: break
    }
} // error: missing return

func swallowed(_ make: () throws -> Int) -> Int {
    do { return try make() } catch { print(error) }
} // error: missing return

func returnsAnyway() -> Never {
    print("good")
    print("bye")
} // error: returns 'Never'

struct Getter {
    var value: Int {
        print("a")
        print("b")
    } // error: missing return in a getter
}

let closure: (Int) -> Int = { n in
    if n > 0 { return n }
    print(n)
} // error: missing return in a closure

func guards(_ n: Int?) {
    guard let n else {
        print("none")
    } // error: 'guard' body must not fall through
    for i in 0..<n {
        guard i > 1 else { continue }
        guard i < 9 else { break }
        guard i != 5 else { stop() }
    }
}

func everyPathLeaves(_ side: Side, _ n: Int) throws -> Int {
    outer: while true {
        repeat {
            if n == 1 { continue outer }
            switch side {
            case .left: fallthrough
            case .right:
                if n > 2 { throw Failure() } else if n > 3 { stop() }
                do { return try everyPathLeaves(side, n + 1) } catch { return 0 }
            }
        } while true
    }
}

func nothingToCatch() -> Int {
    do { return 1 } catch { print(error) }
}
