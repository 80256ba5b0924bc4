// Collections whose generic parameter is named `Element`, though their elements have another type.
final class WeakBox<Value: AnyObject> {
    weak var value: Value?
    init(_ value: Value) { self.value = value }
}
struct WeakArray<Element: AnyObject> {
    private var boxes: [WeakBox<Element>]
    init(_ elements: [Element]) { boxes = elements.map { WeakBox($0) } }
}
extension WeakArray: Collection {
    var startIndex: Int { boxes.startIndex }
    var endIndex: Int { boxes.endIndex }
    subscript(_ index: Int) -> Element? { boxes[index].value }
    func index(after index: Int) -> Int { boxes.index(after: index) }
}
final class Pencil {
    let colour: String
    init(_ colour: String) { self.colour = colour }
    deinit { print("deinit", colour) }
}
var pencils = [Pencil("red"), Pencil("blue")]
let drawer = WeakArray(pencils)
pencils.removeFirst()
for pencil in drawer { print(pencil?.colour ?? "gone") }
print(drawer.count, drawer.compactMap { $0?.colour }, drawer.filter { $0 == nil }.count)

struct Neighbours<Element>: Sequence {
    let all: [Element]
    func makeIterator() -> AnyIterator<(Element, Element)> { AnyIterator(zip(all, all.dropFirst()).makeIterator()) }
}
for (left, right) in Neighbours(all: [1, 2, 3]) { print(left + right) }
