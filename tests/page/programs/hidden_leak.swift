// The leak is two objects among many of their class, and they were made last.
final class Node { var next: Node? }

var kept: [Node] = []
for _ in 0..<30 { kept.append(Node()) }

func tie() {
    let first = Node(), second = Node()
    first.next = second
    second.next = first
}
tie()
