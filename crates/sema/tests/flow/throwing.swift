enum Failure: Error { case small, large }
func make() throws -> Int { 1 }
struct Account {
    var balance: Int { get throws { 1 } }
}

func unmarked(_ items: [Int]) throws {
    _ = make() // error: call can throw but is not marked with 'try'
    _ = Account().balance // error: property access can throw
    _ = items.map { _ in try make() } // error: not marked with 'try'
}

func unhandled() {
    _ = try make() // error: not declared 'throws'
    do { _ = try make() } catch Failure.small {} catch is Failure {} // error: 'catch' is not exhaustive
    do { _ = try make() } catch { throw error } // error: not declared 'throws'
}

func deferred() throws {
    defer { _ = try make() } // error: cannot leave a 'defer'
    print("body")
}

func invents(_ body: () throws -> Void) rethrows {
    _ = try make() // error: may only pass on
    throw Failure.large // error: may only pass on
}

func launders(_ body: @escaping () throws -> Int) rethrows {
    let other = body; _ = try other() // error: may only pass on
    _ = try withExtendedLifetime(0, make) // error: may only pass on
    do { _ = try make() } catch { throw error } // error: may only pass on
}

func passesOn(_ items: [Int], _ body: (Int) throws -> Void) rethrows {
    try items.forEach(body)
    do { try body(1) } catch { throw Failure.small }
}

func handled(_ n: Int?, _ items: [Int]) {
    _ = try? make()
    _ = try! make() + (n ?? 0)
    _ = items.map { _ in try? make() }
    passesOn(items) { print($0) }
    do {
        do { _ = try n == nil && make() > 0 } catch Failure.small {}
    } catch let error {
        print(error)
    }
}

print(try make())
