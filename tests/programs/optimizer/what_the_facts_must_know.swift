// Each part goes wrong if the optimiser forgets one whole-program fact. They share no class, so that one part's facts do
// not hide another's.

// An object with no deinit is still seen to die by a weak reference, and by a uniqueness test.
final class Watched {}
final class Watcher { weak var target: Watched? }
@inline(never) func makeWatched() -> Watched { Watched() }
@inline(never) func report(_ watcher: Watcher) { print(watcher.target == nil ? "gone" : "alive") }
@inline(never) func weakTarget() {
    let watcher = Watcher(), watched = makeWatched()
    watcher.target = watched
    report(watcher)
}
weakTarget()

final class Counted {}
@inline(never) func makeCounted() -> Counted { Counted() }
@inline(never) func secondReference() {
    var first = makeCounted()
    let second = first
    _ = second
    print(isKnownUniquelyReferenced(&first))
}
secondReference()

// A uniqueness test must see a reference that was only read from the variable.
final class Probed { let n = 1 }
var probed = Probed()
@inline(never) func probe() { print(isKnownUniquelyReferenced(&probed)) }
@inline(never) func readWhileProbed() { let object = probed; probe(); print(object.n) }
readWhileProbed()

// A weak reference lets an object out of its frame.
final class Fleeting { var n = 7 }
weak var fleeting: Fleeting?
@inline(never) func showFleeting() { print(fleeting?.n ?? -1) }
@inline(never) func leaveWeak() { let object = Fleeting(); fleeting = object; showFleeting() }
leaveWeak()
showFleeting()

// A cell that is watched, or that has a subclass, cannot be taken apart.
final class Link { let next: Link?; init(_ next: Link?) { self.next = next } }
weak var firstLink: Link?
@inline(never) func makeLinks() -> Link { let link = Link(Link(nil)); firstLink = link; return link }
@inline(never) func secondLink() -> Link? { makeLinks().next }
let keptLink = secondLink()
print(firstLink == nil, keptLink != nil)

final class Cargo { let name: String; init(_ name: String) { self.name = name } }
class Wagon { let cargo: Cargo; init(_ cargo: Cargo) { self.cargo = cargo } }
final class Trailer: Wagon { let spare = Cargo("spare") }
@inline(never) func makeWagon(_ long: Bool) -> Wagon { long ? Trailer(Cargo("coal")) : Wagon(Cargo("sand")) }
@inline(never) func unload(_ long: Bool) -> Cargo { makeWagon(long).cargo }
print(unload(true).name, unload(false).name)

// In its deinit an object is still there, but not for a weak reference.
final class Vain { deinit { lookAt(self) } }
@inline(never) func lookAt(_ vain: Vain) { weak var same = vain; print(same == nil); same = nil }
_ = Vain()

// A change to an array must see the copy that is being read.
var numbers = [1, 2, CommandLine.arguments.count]
@inline(never) func bump() { numbers[0] += 1 }
@inline(never) func readCopy() { let copy = numbers; bump(); print(copy[0], numbers[0]) }
readCopy()

// Nor may the buffer that is being read be grown in place, or freed.
var queue = [CommandLine.arguments.count]
@inline(never) func grow() { queue.reserveCapacity(1000) }
@inline(never) func readWhileGrowing() { let copy = queue; grow(); print(copy[0]) }
readWhileGrowing()

// A callee may take a slot's object, and then let go of it.
final class Taken { let n = 3; deinit { print("taken is gone") } }
var taken: Taken? = Taken()
@inline(never) func swapOut() { var local: Taken? = nil; swap(&local, &taken) }
@inline(never) func readWhileTaken() { let object = taken; swapOut(); print(object!.n) }
readWhileTaken()

// A field whose address is passed on is not a constant.
final class Replaced { let n: Int; init(_ n: Int) { self.n = n }; deinit { print("replaced", n) } }
final class Shelf { var item = Replaced(1) }
@inline(never) func replace(_ item: inout Replaced) { item = Replaced(2) }
@inline(never) func readWhileReplaced(_ shelf: Shelf) { let item = shelf.item; replace(&shelf.item); print(item.n) }
readWhileReplaced(Shelf())

// A call does what the deinits do that it runs, even those of its objects' fields.
final class Victim { let n = 5; deinit { print("victim is gone") } }
var victim: Victim? = Victim()
final class Assassin { deinit { victim = nil } }
final class Agency { let assassin = Assassin() }
@inline(never) func makeAgency() -> Agency { Agency() }
@inline(never) func closeAgency() { _ = makeAgency() }
@inline(never) func readWhileClosing() { let object = victim; closeAgency(); print(object!.n) }
readWhileClosing()

// A callee may read the slot that its result is about to replace.
final class Step { let before: Step?; init(_ before: Step?) { self.before = before } }
var history: Step? = Step(nil)
@inline(never) func extend(_ step: Step?) -> Step { print(history == nil); return Step(step) }
@inline(never) func advance() { history = extend(history) }
advance()

// An object that a loop carries into its next trip cannot share a frame slot with that trip's.
final class Trip { let n: Int; init(_ n: Int) { self.n = n }; deinit { print("trip", n) } }
@inline(never) func show(_ trip: Trip?) { print(trip?.n ?? 0) }
@inline(never) func travel(_ trips: Int) {
    var last: Trip? = nil
    for n in 1...trips { let trip = Trip(n); show(last); last = trip }
}
travel(CommandLine.arguments.count + 2)

// A value that was read earlier does not outlive the assignment that lets go of it.
final class Brief { let n = 4; deinit { print("brief is gone") } }
var brief: Brief? = Brief()
@inline(never) func clearBrief(_ show: Bool) { let object = brief; brief = nil; if show { print(object!.n) } }
clearBrief(false)

// A variable's old value lasts until the assignment, and no longer.
final class Old { let n: Int; init(_ n: Int) { self.n = n }; deinit { print("old", n) } }
@inline(never) func reassign() { var object = Old(1); print(object.n); object = Old(2); print(object.n) }
reassign()

// A callee that owns its argument may let go of it before it ends.
final class Early { var next: Early?; deinit { print("early") } }
@inline(never) func dropFirst(_ early: consuming Early?) -> Early? { early = nil; print("dropped"); return nil }
@inline(never) func makeEarly() -> Early { let early = Early(); early.next = Early(); return early }
@inline(never) func replaceNext() { let early = makeEarly(); early.next = dropFirst(early.next); print("replaced") }
replaceNext()
