class Link {
    var value: Int
    var next: Link?
    weak var previous: Link?
    init(_ value: Int) { self.value = value }
    deinit { print("free \(value)") }
}
class Deque {
    var head: Link?
    weak var tail: Link?
    var isEmpty: Bool { return head == nil }
    func pushBack(_ v: Int) {
        let link = Link(v)
        link.previous = tail
        if let tail { tail.next = link } else { head = link }
        tail = link
    }
    func pushFront(_ v: Int) {
        let link = Link(v)
        link.next = head
        head?.previous = link
        head = link
        if tail == nil { tail = link }
    }
    func popBack() -> Int? {
        guard let last = tail else { return nil }
        tail = last.previous
        tail?.next = nil
        if head === last { head = nil }
        return last.value
    }
}
var deque: Deque? = Deque()
for i in 1...3 { deque?.pushBack(i); deque!.pushFront(-i) }
print(deque?.popBack() as Any, deque!.popBack() ?? 0)
var cursor = deque?.head
while let link = cursor { print(link.value, terminator: " "); cursor = link.next }
print()
deque = nil
print(deque?.isEmpty ?? true)
