// Each of three queued blocks leaks an object.
import Dispatch

final class Node { var next: Node? }

func work() {
    let node = Node()
    node.next = node
}

let group = DispatchGroup()
for _ in 0..<3 { DispatchQueue.global().async(group: group) { work() } }
group.wait()
print("joined")
