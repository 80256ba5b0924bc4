// A node hands its child to the recursion only while nothing else can reach the node.

final class Node {
    let key: Int
    var next: Node?

    init(_ key: Int) { self.key = key }
}

var watched: Node?

func insert(_ key: Int, into node: Node?) -> Node? {
    guard let node else {
        print(watched?.next?.key ?? -1)
        return Node(key)
    }
    node.next = insert(key, into: node.next)
    return node
}

func run() {
    var list: Node?
    for key in 1...6 {
        list = insert(key, into: list)
        if key == 3 { watched = list?.next }
    }
}

run()
