// An unowned reference breaks a cycle too, and need not be optional.
// Use it when the other object always lives at least as long.

final class Customer {
    let name = "Ada"
    var card: Card?
    deinit { print("the customer is gone") }
}

final class Card {
    unowned let holder: Customer
    init(holder: Customer) { self.holder = holder }
    deinit { print("the card is gone") }
}

func openAccount() {
    let customer = Customer()
    customer.card = Card(holder: customer)
    print("the card belongs to", customer.card!.holder.name)
}

openAccount()
print("done")
