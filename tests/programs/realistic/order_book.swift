// Matches buy and sell orders that wait in linked queues at sorted price levels.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

final class Account {
    var cash = 0
    var shares = 0
}

final class Order {
    let account: Account
    var quantity: Int
    var next: Order?

    init(account: Account, quantity: Int) {
        self.account = account
        self.quantity = quantity
    }
}

final class Level {
    let price: Int
    var first: Order?
    weak var last: Order?

    init(price: Int) { self.price = price }

    func add(_ order: Order) {
        if let last { last.next = order } else { first = order }
        last = order
    }
}

struct Side {
    /// The best price is last.
    var levels: [Level] = []
    let sign: Int

    mutating func rest(_ order: Order, at price: Int) {
        let position = levels.lastIndex { $0.price * sign <= price * sign }
        if let position, levels[position].price == price { return levels[position].add(order) }
        let level = Level(price: price)
        level.add(order)
        levels.insert(level, at: position.map { $0 + 1 } ?? 0)
    }

    mutating func fill(_ order: Order, limit: Int) -> Int {
        var traded = 0
        while order.quantity > 0, let level = levels.last, level.price * sign >= limit * sign {
            guard let waiting = level.first else {
                levels.removeLast()
                continue
            }
            let quantity = min(order.quantity, waiting.quantity)
            waiting.account.shares += quantity * sign
            waiting.account.cash -= quantity * sign * level.price
            order.account.shares -= quantity * sign
            order.account.cash += quantity * sign * level.price
            order.quantity -= quantity
            waiting.quantity -= quantity
            traded += quantity
            if waiting.quantity == 0 { level.first = waiting.next }
        }
        return traded
    }
}

func run(_ orders: Int) {
    var generator = Generator(state: 59)
    let accounts = (0..<50).map { _ in Account() }
    var bids = Side(sign: 1)
    var asks = Side(sign: -1)
    var volume = 0
    for _ in 0..<orders {
        let order = Order(account: accounts[generator.next(below: 50)], quantity: 1 + generator.next(below: 100))
        let price = 1000 + generator.next(below: 40)
        if generator.next(below: 2) == 0 {
            volume += asks.fill(order, limit: price)
            if order.quantity > 0 { bids.rest(order, at: price) }
        } else {
            volume += bids.fill(order, limit: price)
            if order.quantity > 0 { asks.rest(order, at: price) }
        }
    }
    print("volume \(volume), richest \(accounts.map(\.cash).max()!)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 40000)
