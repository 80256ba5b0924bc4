// A list with strong links both ways, dropped whole. The argument is its length.
// sizes: 100 1000000

final class Node {
    let value: Int
    var next: Node?
    var previous: Node?
    init(_ value: Int) { self.value = value }
}

func build(_ length: Int) -> Int {
    var last = Node(0)
    for value in 1..<length {
        let node = Node(value)
        node.previous = last
        last.next = node
        last = node
    }
    return last.value + 1
}

print(build(Int(CommandLine.arguments[1])!), "linked")
