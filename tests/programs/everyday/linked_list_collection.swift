// A copy-on-write list whose indices compare by walking it.

public class Node<Value> {
    public var value: Value
    public var next: Node?
    public init(value: Value, next: Node? = nil) { self.value = value; self.next = next }
    deinit { print("free \(value)") }
}
extension Node: CustomStringConvertible {
    public var description: String { guard let next = next else { return "\(value)" }; return "\(value) -> " + String(describing: next) + " " }
}
public struct LinkedList<Value> {
    public var head: Node<Value>?, tail: Node<Value>?
    public init() {}
    public mutating func push(_ v: Value) { copyNodes(); head = Node(value: v, next: head); if tail == nil { tail = head } }
    public mutating func append(_ v: Value) { copyNodes(); guard !isEmpty else { push(v); return }; tail!.next = Node(value: v); tail = tail!.next }
    @discardableResult public mutating func pop() -> Value? { copyNodes(); defer { head = head?.next; if isEmpty { tail = nil } }; return head?.value }
    public mutating func reverse() {
        copyNodes(); tail = head
        var (prev, cur): (Node<Value>?, Node<Value>?) = (nil, head)
        while cur != nil { (cur!.next, prev, cur) = (prev, cur, cur!.next) }
        head = prev
    }
    private mutating func copyNodes() {
        guard !isKnownUniquelyReferenced(&head), var old = head else { return }
        print("copy")
        head = Node(value: old.value)
        var new = head
        while let n = old.next { new!.next = Node(value: n.value); new = new!.next; old = n }
        tail = new
    }
}
extension LinkedList: Collection {
    public struct Index: Comparable {
        public var node: Node<Value>?
        static public func ==(lhs: Index, rhs: Index) -> Bool {
            switch (lhs.node, rhs.node) { case let (l?, r?): return l.next === r.next; case (nil, nil): return true; default: return false }
        }
        static public func <(lhs: Index, rhs: Index) -> Bool {
            guard lhs != rhs else { return false }
            let nodes = sequence(first: lhs.node) { $0?.next }
            return nodes.contains { $0 === rhs.node }
        }
    }
    public var startIndex: Index { Index(node: head) }
    public var endIndex: Index { Index(node: tail?.next) }
    public func index(after i: Index) -> Index { Index(node: i.node?.next) }
    public subscript(position: Index) -> Value { position.node!.value }
}
extension LinkedList: ExpressibleByArrayLiteral { public init(arrayLiteral e: Value...) { self.init(); e.reversed().forEach { push($0) } } }
extension LinkedList: Equatable where Value: Equatable { public static func == (a: Self, b: Self) -> Bool { a.elementsEqual(b) } }
public func example(of d: String, action: () -> Void) { print("---Example of \(d)---"); action(); print() }
example(of: "cow") {
    var a: LinkedList = [1, 2, 3]
    var b = a
    b.append(4); a.pop(); b.reverse()
    print(a.head!, b.head ?? "nil", a == [2, 3], b.reduce(0, +), b.count, b.firstIndex(of: 2)?.node?.value as Any)
}
struct Heap<Element> {
    private(set) var elements: [Element]
    let sort: (Element, Element) -> Bool
    init<S: Sequence>(_ s: S, sort: @escaping (Element, Element) -> Bool) where S.Element == Element {
        elements = .init(s); self.sort = sort
        for i in (0..<elements.count / 2).reversed() { down(i) }
    }
    mutating func down(_ p: Int) {
        guard let c = [2 * p + 1, 2 * p + 2].filter(elements.indices.contains).min(by: { sort(elements[$0], elements[$1]) }), sort(elements[c], elements[p]) else { return }
        elements.swapAt(p, c); down(c)
    }
}
extension Heap: Sequence, IteratorProtocol {
    mutating func next() -> Element? { if elements.isEmpty { return nil }; elements.swapAt(0, elements.endIndex - 1); defer { down(0) }; return elements.removeLast() }
}
extension Heap where Element: Comparable { init(_ e: Element...) { self.init(e, sort: <) } }
example(of: "heap") {
    print(Array(Heap(5, 2, 8, 1)))
    for case let n in Heap([3, 9, 4].map { Node(value: $0) }, sort: { $0.value > $1.value }) where n.value != 4 { print(n) }
    print("after")
}
example(of: "sorting objects") {
    var n = (1...5).map { Node(value: $0 * 7 % 5) }
    n.sort { $0.value < $1.value }
    n[1...2] = [Node(value: 10)]
    print("a"); n = Array(n.dropFirst()); print("b"); n.removeLast(2); print("c")
    n = n.filter { $0.value > 5 } + [Node(value: 11)]
    print(n.max { $0.value < $1.value }!, n.lazy.map { Node(value: -$0.value) }.first { $0.value < -10 }!)
    print([Node(value: 20), Node(value: 21)].map(\.value))
    print(n.reduce(Node(value: 100)) { Node(value: $0.value + $1.value) })
    for (i, x) in [Node(value: 30), Node(value: 31)].enumerated() { print(i, x) }
    for x in [Node(value: 40), Node(value: 41)].reversed() { print(x) }
    for (x, y) in zip([Node(value: 50), Node(value: 51)], [Node(value: 52)]) { print(x, y) }
    for (k, v) in ["k": Node(value: 60)] { print(k, v) }
    [Node(value: 70), Node(value: 71)].forEach { print($0) }
    print([Node(value: 80), Node(value: 81)].compactMap { (n: Node<Int>) -> Node<Int>? in n.value > 80 ? n : nil }.count)
    print([Node(value: 90), Node(value: 91)].filter { $0.value > 90 }.count)
    print([Node(value: 92), Node(value: 93)].sorted { $0.value > $1.value }.count)
    print([Node(value: 94), Node(value: 95)].prefix(1).count, [Node(value: 96), Node(value: 97)].dropFirst().first!)
}
