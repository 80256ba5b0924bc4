// `swap` moves its values, whatever they hold and wherever they are.

final class Box {
    let name: String
    var partner: Box?
    weak var watched: Box?
    var observed = 0 { didSet { print(name, "was", oldValue) } }

    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}

struct Watcher {
    weak var weakly: Box?
    unowned var firmly: Box
    var label: String
}

func exchange<T>(_ a: inout T, _ b: inout T, using body: (inout T, inout T) -> Void) { body(&a, &b) }

func run() {
    var a = Box("a"), b = Box("b")
    swap(&a, &b)
    print(a.name, b.name)

    a.partner = Box("c")
    swap(&a.partner, &b.partner)
    print(a.partner?.name ?? "none", b.partner?.name ?? "none")
    a.watched = b.partner
    swap(&a.watched, &b.partner)
    a.observed = 1
    swap(&a.observed, &b.observed)

    var first = Watcher(weakly: a, firmly: b, label: "a label that is too long to be inline")
    var second = Watcher(weakly: nil, firmly: a, label: "short")
    swap(&first, &second)
    print(first.weakly?.name ?? "none", first.firmly.name, first.label, second.weakly?.name ?? "none", second.label)

    var boxes = [Box("d")], copy = boxes
    swap(&boxes[0], &a)
    print(boxes[0].name, copy[0].name, a.name)
    exchange(&boxes, &copy, using: swap)

    var one: Any = 1, other: Any = Box("e"), nothing: () = (), neither: () = ()
    swap(&one, &other)
    swap(&nothing, &neither)
    one = 2
    print(one, other, boxes[0].name)
}

run()
