class Box {
    var label: String
    init(_ label: String) { self.label = label }
    deinit { print("~" + label) }
}
struct Shelf {
    var top: Box?
    var bottom: Box?
    var both: (Box?, Box?) {
        get { print("get"); return (top, bottom) }
        set(pair) { print("set"); (top, bottom) = pair }
    }
    mutating func flip() { swap(&top, &bottom) }
}
func relabel(_ box: inout Box?, _ label: String) { box = Box(label); print("relabelled") }
func rotate(_ a: inout Int, _ b: inout Int, _ c: inout Int) { (a, b, c) = (b, c, a) }
func run() {
    var shelves = [Shelf(top: Box("a"), bottom: Box("b")), Shelf()]
    shelves[0].flip()
    relabel(&shelves[0].top, "c")
    relabel(&shelves[0].both.1, "d")
    shelves[1].top = shelves[0].bottom
    shelves[1].top?.label += "!"
    shelves[0] = Shelf(bottom: Box("e"))
    print("leaving")
}
run()
var (p, q, r) = (1, 2, 3)
rotate(&p, &q, &r)
print(p, q, r, separator: "-")
var nested = (id: 1, span: (low: 2, high: 3))
rotate(&nested.id, &p, &q)
nested.span.high *= 7
print(nested)
