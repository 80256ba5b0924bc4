struct Ticket: ~Copyable {
    let number: Int
    deinit { print("ticket", number, "ends") }
}
func spend(_ ticket: consuming Ticket) { print("spent") }
func renew(_ ticket: inout Ticket, spending: Bool) {
    if spending { spend(ticket) }
    print("paths meet")
    ticket = Ticket(number: 2)
    print("renewed")
}
for spending in [false, true] {
    var ticket = Ticket(number: 1)
    renew(&ticket, spending: spending)
}

struct Pair: ~Copyable {
    var first = Ticket(number: 3), second = Ticket(number: 4)
    mutating func renew(spending: Bool) {
        if spending { spend(first) }
        print("second is", second.number)
        first = Ticket(number: 5)
        if spending { print("paths meet again") }
        print("first is", first.number)
    }
}
for spending in [false, true] {
    var pair = Pair()
    pair.renew(spending: spending)
}
