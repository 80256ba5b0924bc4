// A same-type requirement lets a tuple gain or lose labels, but not change them.
func each<C: Collection>(of items: C, _ visit: @escaping (C.Element) -> Void) {
    let visitors = [visit]
    for item in items { visitors[0](item) }
}
func sums<C: Collection>(_ pairs: C) where C.Element == (Int, Int) { each(of: pairs) { print($0.0 + $0.1) } }
sums([(x: 1, y: 2), (x: 3, y: 4)] as [(x: Int, y: Int)])

func kind<C: Collection>(_ fields: C) -> String where C.Element == (label: String, value: Int) { "fields" }
func kind(_ pairs: KeyValuePairs<String, Int>) -> String { "pairs" }
print(kind(["a": 1]))
