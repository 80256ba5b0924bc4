// Each loop takes linear time only if the storage is changed in place, and copies stay apart.
let size = 50_000

var groups: [Int: [Int]] = [:]
for n in 0..<size { groups[n % 2, default: []].append(n) }
let snapshot = groups
for n in 0..<size { groups[n % 2]?.append(n) }
for n in 0..<size { groups[n % 2]!.append(n) }
print(groups[0]!.count, snapshot[0]!.count)

var texts = ["k": ""]
for _ in 0..<size { texts["k", default: ""] += "abc" }
var text = texts["k"]!
while text.count > 20 { text.removeLast() }
let kept = text
text.removeLast()
text.append("!")
text += text
print(text, kept, texts["k"]!.count)

var queue = ArraySlice(0..<10)
for n in 0..<size {
    queue.append(n)
    queue.removeFirst()
}
print(queue, queue.startIndex)

var rest = texts["k"]![...]
var letters = 0
while !rest.isEmpty {
    rest.removeFirst()
    rest.removeLast()
    letters += 2
}
print(letters)

var scalars = ""
for _ in 0..<size { scalars.unicodeScalars.append("é") }
var pending = Set(0..<size)
var total = 0
while let n = pending.popFirst() { total += n }
print(scalars.count, total)
