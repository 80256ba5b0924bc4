// A `consuming` parameter is moved, not copied, when it is stored or passed on.
final class Ticket {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
struct Wallet { var ticket: Ticket }
func shred(_ ticket: consuming Ticket) { print("shred") }
func passOn(_ ticket: consuming Ticket) { shred(ticket); print("passed") }
func passCopy(_ ticket: consuming Ticket) { shred(copy ticket); print("copied") }
func bind(_ ticket: consuming Ticket) { do { let own = ticket; print(own.name) }; print("bound") }
func discard(_ ticket: consuming Ticket) { _ = ticket; print("discarded") }
func store(_ ticket: consuming Ticket) { _ = Wallet(ticket: ticket); print("stored") }
func show(_ ticket: consuming Ticket) { print(ticket); print("shown") }
func look(_ ticket: consuming Ticket) { print(ticket.name); print("looked") }
func sometimes(_ ticket: consuming Ticket, _ flag: Bool) { if flag { shred(ticket) } else { print("kept") }; print("end") }
passOn(Ticket("a"))
passCopy(Ticket("b"))
bind(Ticket("c"))
discard(Ticket("d"))
store(Ticket("e"))
show(Ticket("f"))
look(Ticket("g"))
sometimes(Ticket("h"), true)
sometimes(Ticket("i"), false)
