class Payload {
    let n: Int
    init(_ n: Int) { self.n = n }
    deinit { print("payload", n) }
}
enum List {
    case empty
    indirect case cons(Payload, List)
    var count: Int {
        switch self {
        case .empty: return 0
        case .cons(_, let rest): return 1 + rest.count
        }
    }
    func prepending(_ n: Int) -> List { .cons(Payload(n), self) }
    func keeping(_ test: (Int) -> Bool) -> List {
        guard case .cons(let head, let tail) = self else { return .empty }
        return test(head.n) ? .cons(head, tail.keeping(test)) : tail.keeping(test)
    }
    static func upTo(_ n: Int) -> List { n == 0 ? .empty : upTo(n - 1).prepending(n) }
}
var all = List.upTo(6)
var evens = all.keeping { $0 % 2 == 0 }
print(all.count, evens.count)
all = .empty
print("odds are gone")
while case let .cons(head, tail) = evens {
    print("visit", head.n)
    evens = tail
}
print(evens, List.upTo(1))
