final class Node {
    weak var parent: Node?
    weak var spare: Node? = Node() // warning: because 'spare' is 'weak'
    var child: Node?
}

func link(_ node: Node) {
    node.parent = Node() // warning: because 'parent' is 'weak'
    unowned let lost = Node() // warning: because 'lost' is 'unowned'
    node.child = Node()
    node.parent = node.child
    print(lost)
}
