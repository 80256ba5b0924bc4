final class GraphNode<T>: CustomStringConvertible {
    var value: T; var neighbors: [GraphNode] = []
    init(_ value: T) { self.value = value }
    var description: String { "\(value)->\(neighbors.map(\.value))" }
    deinit { print("free", value) }
}
func clone<T, U>(_ node: GraphNode<T>, _ f: (T) -> U) -> [GraphNode<U>] {
    var map = [ObjectIdentifier: GraphNode<U>](), order = [GraphNode<U>]()
    func visit(_ n: GraphNode<T>) -> GraphNode<U> {
        if let c = map[.init(n)] { return c }
        let c = GraphNode<U>(f(n.value))
        map[.init(n)] = c; order.append(c)
        c.neighbors = n.neighbors.map(visit)
        return c
    }
    _ = visit(node)
    return order
}
var nodes = (1...3).map(GraphNode.init)
for (a, b) in [(0, 1), (1, 2), (2, 1)] { nodes[a].neighbors.append(nodes[b]) }
var copy = clone(nodes[0]) { "n\($0)" }
print(nodes, copy)
nodes.removeAll()
print("the cycle leaked")
copy.forEach { $0.neighbors = [] }
copy = []
