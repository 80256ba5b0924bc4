// `plain` is all that holds `w`, through a variable whose type might have a deinit.

final class Item { var value: Int; init(_ v: Int) { value = v } }
class Base { var item: Item? = Item(42) }
final class Loud: Base { deinit { print("loud dies") } }
final class Plain: Base {}
@inline(never) func makePlain() -> Plain { Plain() }
@inline(never) func exchange(_ a: Base, _ b: Base) { swap(&a.item, &b.item) }
@inline(never) func f(_ c: Bool, _ p: Base, _ q: Base) {
    let plain = makePlain()
    let b: Base = c ? plain : p
    let w = b.item
    exchange(p, q)
    print(w!.value)
}
f(CommandLine.arguments.count == 1, Loud(), Loud())
