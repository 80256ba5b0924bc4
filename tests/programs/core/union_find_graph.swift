class Vertex {
    let label: String
    var edges: [Edge] = []
    weak var leader: Vertex?
    init(_ label: String) { self.label = label }
    deinit { print("vertex", label, edges.count) }
    func find() -> Vertex {
        guard let up = leader else { return self }
        let root = up.find()
        leader = root
        return root
    }
}
struct Edge { unowned let to: Vertex; let weight: Int }
func spanningTree() -> Int {
    var vertices: [Vertex] = []
    for name in ["a", "b", "c", "d", "e"] { vertices.append(Vertex(name)) }
    let links = [(from: 0, to: 1, w: 4), (from: 1, to: 2, w: 1), (from: 0, to: 2, w: 2), (from: 2, to: 3, w: 7), (from: 3, to: 4, w: 3), (from: 1, to: 4, w: 9)]
    for link in links { vertices[link.from].edges.append(Edge(to: vertices[link.to], weight: link.w)) }
    var total = 0
    for weight in 1..<10 {
        for v in vertices {
            for e in v.edges where e.weight == weight && v.find() !== e.to.find() {
                v.find().leader = e.to.find()
                total += weight
                print(v.label + "-" + e.to.label)
            }
        }
    }
    return total
}
print("total \(spanningTree())")
