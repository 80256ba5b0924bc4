struct Failure: Error {}
func make() throws -> Int { 1 }
func change(_ n: inout Int) { n += 1 }

func locals(_ flag: Bool) {
    let a: Int
    if flag { a = 1 }
    print(a) // error: constant 'a' used before being initialized
    let b: Int
    b = 1
    b = 2 // error: may only be initialized once
    let c: Int
    for i in 0..<2 { c = i } // error: may only be initialized once
    var d: Int
    change(&d) // error: variable 'd' used before being initialized
    let e: Int
    do { e = try make() } catch { print(error) }
    print(e) // error: constant 'e' used
    var f: [Int]
    f.append(1) // error: variable 'f' used
    var pair: (Int, Int)
    pair.0 = 1
    print(b, pair) // error: 'pair.1' used
}

func captures() {
    let g: Int
    let show = { print(g) } // error: constant 'g' captured before being initialized
    g = 1
    show()
}

func validLocals(_ flag: Bool, _ n: Int?) throws {
    let a: Int, b: Int
    if flag { (a, b) = (1, 2) } else if let n { a = n; b = n } else { throw Failure() }
    let c: Int
    do { c = try make() } catch { c = 0 }
    for i in 0..<2 {
        let d: Int
        switch i {
        case 0: d = 1
        case 1: continue
        default: fatalError()
        }
        print(d)
    }
    let late: Int
    defer { print(late) }
    func show() { print(late) }
    late = a + b + c
    show()
}

struct Point {
    let x: Int
    var y = 0
    var label: String?
    var size: (Int, Int)
    var sum: Int { x + y }

    init(partial x: Int) {
        self.x = x
        size.0 = 1
    } // error: without initializing the stored property 'self.size.1'
    init(early x: Int) {
        size = (0, 0)
        print(sum) // error: 'self' used before all stored properties are initialized
        self.x = x
    }
    init(twice x: Int) {
        self.x = x
        self.x = 2 // error: may only be initialized once
        size = (0, 0)
    }
    init(delegating x: Int) {
        y = 1 // error: 'self' used before 'self.init'
        self.init(valid: x)
    }
    init(valid x: Int) {
        self.x = x
        y += self.x
        size = (y, y)
        print(sum)
    }
    init?(failing x: Int) {
        guard x > 0 else { return nil }
        self = Point(valid: x)
    }
}

enum Sign {
    case plus, minus
    init(partial n: Int) {
        if n > 0 { self = .plus }
    } // error: on all paths
    init(_ n: Int) { self = n < 0 ? .minus : .plus }
}

class Base {
    var id: Int
    init(id: Int) { self.id = id }
    func greet() {}
}

class Derived: Base {
    let name: String
    var action: (() -> Void)?
    init(late name: String) {
        super.init(id: 1) // error: 'self.name' is not initialized at the call of 'super.init'
    }
    init(inherited name: String) {
        self.name = name
        id = 2 // error: 'self' used before 'super.init'
        super.init(id: 1)
    }
    init(capturing name: String) {
        self.name = name
        action = { self.greet() } // error: 'self' captured before 'super.init'
        super.init(id: 1)
    }
    init(sometimes name: String) {
        self.name = name
        if name.isEmpty { super.init(id: 1) }
    } // error: 'super.init' is not called on all paths
    init(valid name: String) throws {
        self.name = name
        print(type(of: self), self.name)
        super.init(id: try make())
        id += 1
        action = { [weak self] in self?.greet() }
    }
    convenience init() throws {
        try self.init(valid: "")
        greet()
    }
}
