// A loop whose retains all disappear: nothing in `sum` can write `next`, so the list itself holds each node.

final class Node {
    let value: Int
    var next: Node?
    init(_ value: Int, next: Node?) { self.value = value; self.next = next }
}

func sum(_ list: Node?) -> Int {
    var total = 0
    var cursor = list
    while let node = cursor {
        total += node.value
        cursor = node.next
    }
    return total
}

var list: Node? = nil
for value in 1...1000 { list = Node(value, next: list) }
print(sum(list))
