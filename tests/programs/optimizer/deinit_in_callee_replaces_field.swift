// `Trigger`'s deinit replaces `node.left` between the read and the call, wherever it is run from.

final class Node { var left: Node? = nil; let id: Int; init(_ id: Int) { self.id = id } }
var shared: Node? = nil
final class Trigger { deinit { shared!.left = Node(99) } }
final class Holder { let t: Trigger; init(_ t: Trigger) { self.t = t } }
@inline(never) func keep(_ t: Trigger, _ really: Bool) -> Holder? { if really { return Holder(t) }; return nil }
@inline(never) func wrap(_ n: Node?) -> Node? { let w = Node(1); w.left = n; return w }
@inline(never) func share(_ n: Node) { n.left = Node(7); shared = n }
@inline(never) func make() -> Node { Node(0) }
@inline(never) func run(_ really: Bool) {
    let node = make()
    share(node)
    let old = node.left
    let holder = keep(Trigger(), really)
    node.left = wrap(old)
    print(node.left!.left!.id, holder == nil)
}
run(CommandLine.arguments.count > 5)
