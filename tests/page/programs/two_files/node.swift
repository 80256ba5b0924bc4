final class Node { var next: Node? }
func tie(_ node: Node) {
    node.next = node
}
