// Sorting is stable at every size, and keeps every element when the comparison throws.
var state = 7
func next() -> Int {
    state = state &* 6364136223846793005 &+ 1442695040888963407
    return (state >> 40) & 31
}

for count in [0, 1, 2, 20, 21, 33, 64, 1000] {
    let pairs = (0..<count).map { (key: next(), order: $0) }
    let sorted = pairs.sorted { $0.key < $1.key }
    let isStable = zip(sorted, sorted.dropFirst()).allSatisfy { ($0.key, $0.order) < ($1.key, $1.order) }
    print(count, sorted.count, isStable)
}

struct Stop: Error {}
var values = (0..<100).map { _ in String(repeating: "long text ", count: 2) + String(next()) }
let expected = values.sorted()
var budget = 350
do {
    try values.sort {
        budget -= 1
        if budget == 0 { throw Stop() }
        return $0 < $1
    }
} catch {
    print("stopped", values.sorted() == expected)
}

var part = [9, 8, 7, 6, 5]
part[1...3].sort()
print(part)
