func quicksort(_ a: inout [Int], _ low: Int, _ high: Int) {
    guard low < high else { return }
    var i = low
    for j in low..<high where a[j] < a[high] { a.swapAt(i, j); i += 1 }
    (a[i], a[high]) = (a[high], a[i])
    quicksort(&a, low, i - 1)
    quicksort(&a, i + 1, high)
}
func mergeSort(_ a: [String], by less: (String, String) -> Bool) -> [String] {
    if a.count < 2 { return a }
    var left: [String] = [], right: [String] = []
    for i in a.indices { if i < a.count / 2 { left.append(a[i]) } else { right += [a[i]] } }
    left = mergeSort(left, by: less)
    right = mergeSort(right, by: less)
    var merged = [String]()
    merged.reserveCapacity(a.count)
    while let l = left.first, let r = right.first {
        merged.append(less(r, l) ? right.removeFirst() : left.removeFirst())
    }
    return merged + left + right
}
var seed = 7
func random() -> Int { seed = (seed &* 1103515245 &+ 12345) & 0x7fffffff; return seed % 100 }
var numbers: [Int] = []
for _ in 1...12 { numbers.append(random()) }
let original = numbers
quicksort(&numbers, 0, numbers.count - 1)
print(original, numbers, separator: "\n")
let words = ["pear", "fig", "Apple", "banana", "", "kiwi"]
print(mergeSort(words, by: <))
print(mergeSort(words) { a, b in a.count > b.count })
