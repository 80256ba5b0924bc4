// A struct is a value: assigning it makes a copy, and nothing is counted.
// A class instance is shared: assigning it adds a reference, and that is what ARC counts.

struct Point {
    var x: Int
}

final class Counter {
    var value = 0
    deinit { print("the counter is gone") }
}

func values() {
    let first = Point(x: 1)
    var second = first
    second.x = 2
    print("points:", first.x, second.x)
}

func references() {
    let first = Counter()
    let second = first
    second.value = 2
    print("counters:", first.value, second.value)
}

values()
references()
