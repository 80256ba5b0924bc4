final class Node {
    var key: Int
    var left, right: Node?
    init(key: Int) { self.key = key }
    deinit { print("drop", key) }
}
func insert(_ key: Int, into node: inout Node?) {
    guard let n = node else { node = Node(key: key); return }
    if key < n.key { insert(key, into: &n.left) } else if key > n.key { insert(key, into: &n.right) }
}
func remove(_ key: Int, from node: Node?) -> Node? {
    guard let node else { return nil }
    if key < node.key {
        node.left = remove(key, from: node.left)
    } else if key > node.key {
        node.right = remove(key, from: node.right)
    } else {
        switch (node.left, node.right) {
        case (nil, nil): return nil
        case (let only?, nil), (nil, let only?): return only
        case (_, .some(var least)):
            while let l = least.left { least = l }
            node.key = least.key
            node.right = remove(least.key, from: node.right)
        }
    }
    return node
}
func keys(_ n: Node?) -> [Int] { n == nil ? [] : keys(n!.left) + [n!.key] + keys(n!.right) }
func height(_ n: Node?) -> Int { n == nil ? 0 : 1 + max(height(n?.left), height(n?.right)) }
var root: Node?
for k in [50, 30, 70, 20, 40, 60, 80, 65] { insert(k, into: &root) }
print(keys(root), height(root))
for k in [20, 50, 30] { root = remove(k, from: root); print(keys(root)) }
root = nil
