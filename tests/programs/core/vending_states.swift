struct Item { var name: String; var price: Int; var stock = 1 }
enum State {
    case idle
    case paying(credit: Int)
    case vending(Item, change: Int)
    var isBusy: Bool { if case .idle = self { return false } else { return true } }
    mutating func insert(_ coins: Int) {
        switch self {
        case .idle, .vending: self = .paying(credit: coins)
        case .paying(let credit): self = .paying(credit: credit + coins)
        }
    }
}
struct Machine {
    var items: [Item]
    var state = State.idle
    mutating func choose(_ i: Int) {
        guard case let .paying(credit) = state, credit >= items[i].price, items[i].stock > 0 else {
            print("cannot vend \(items[i].name)")
            return
        }
        items[i].stock -= 1
        state = .vending(items[i], change: credit - items[i].price)
    }
}
var machine = Machine(items: [Item(name: "Chips", price: 10), Item(name: "Gum", price: 3, stock: 0)])
print(machine.state, machine.state.isBusy)
machine.choose(0)
machine.state.insert(7)
machine.state.insert(5)
print(machine.state)
machine.choose(1)
machine.choose(0)
print(machine)
