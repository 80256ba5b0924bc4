final class Ticket {}
func shred(_ ticket: consuming Ticket) {}

func onOnePath(_ flag: Bool) {
    let ticket = Ticket(); if flag { shred(consume ticket) }; print(ticket) // error: 'ticket' used after consume
}

func inLoop() {
    let ticket = Ticket(); for _ in 0..<2 { shred(consume ticket) } // error: 'ticket' used after consume
}

func valid(_ flag: Bool) {
    var ticket = Ticket()
    shred(consume ticket)
    ticket = Ticket()
    for _ in 0..<2 {
        let fresh = Ticket()
        shred(consume fresh)
    }
    if flag { shred(consume ticket) } else { print(ticket) }
}

func twice(_ ticket: consuming Ticket) {
    shred(ticket); print(ticket) // error: 'ticket' used after consume
}

func afterBinding(_ ticket: consuming Ticket) -> Bool {
    let own = ticket; return own === ticket // error: 'ticket' used after consume
}

func copies(_ ticket: consuming Ticket, _ flag: Bool) {
    shred(copy ticket)
    print("\(ticket)")
    if flag { shred(ticket); return }
    shred(ticket)
}

struct Voucher: ~Copyable {
    let number: Int
    consuming func redeem() {}
}

func noncopyable(_ isValid: Bool) {
    let first = Voucher(number: 1)
    let second = first
    print(first.number) // error: 'first' used after consume
    if isValid { second.redeem() }
    second.redeem() // error: 'second' used after consume
}
