// Strong, unowned and weak references in one heap, and a closure that leaks its owner.
// `arclight report samples/memory_graph.swift -o graph.html` draws it step by step.

final class Customer {
    var card: Card?
    weak var advisor: Advisor?
}

final class Card {
    unowned let holder: Customer
    init(holder: Customer) { self.holder = holder }
}

final class Advisor {}

final class Reminder {
    var onFire: (() -> Void)?
    deinit { print("the reminder is gone") }
}

func remind() {
    let reminder = Reminder()
    reminder.onFire = { print(reminder) }
}

func visitBank() {
    let customer = Customer()
    let advisor = Advisor()
    customer.card = Card(holder: customer)
    remind()
    print("reminder set")
    customer.advisor = advisor
}

visitBank()
