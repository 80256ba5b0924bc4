// The library's fast paths, each beside inputs that must take the slow one.

let texts = ["", "\0", "a", "a\0", "ab", "b", "abcdefgh", "abcdefgi", "abcdefgha", "abcdefghb", "abcdefghijklmno",
             "abcdefghijklmnop", "é", "e\u{301}", "a\r\n", "~"]
for left in texts {
    print(texts.map { left < $0 ? "<" : left > $0 ? ">" : left <= $0 && left >= $0 ? "=" : "?" }.joined())
}

for text in ["", "plain text", "a\r\nb\rc\n", "ée\u{301} ñ\u{300}x", "🇰🇷🇯🇵 a\u{200D}b", "a long and plain piece of text"] {
    print(text.count, text.map { $0.unicodeScalars.count }, text.reversed().map { $0.utf8.count }, text.filter { $0 == "x" })
    for count in [0, 1, 3, 99] {
        let parts = [text.suffix(count), text.dropLast(count), text.prefix(count), text.dropFirst().dropFirst(count)]
        print(parts.map { String($0).debugDescription.utf8.count > 0 ? $0.count : -1 }, terminator: " ")
    }
    let middle = text.index(text.startIndex, offsetBy: text.count / 2)
    let steps = [-99, -1, 0, 1, 99].map { $0 < 0 ? text.index(middle, offsetBy: $0, limitedBy: text.startIndex) : text.index(middle, offsetBy: $0, limitedBy: text.endIndex) }
    print(steps.map { $0.map { text.distance(from: text.startIndex, to: $0) } ?? -1 })
    print(String(decoding: Array(text.utf8), as: UTF8.self) == text, text.split(separator: "é").count)
}
let broken: [UInt8] = [97, 98, 0xC3, 99, 100, 101, 102, 103, 104, 105, 106, 107, 13, 10, 0xFF, 0, 0xE2, 0x82]
print(String(decoding: broken, as: UTF8.self).unicodeScalars.map { $0.value })
print("aZ5 _é\n".map { [$0.isLetter, $0.isUppercase, $0.isNumber, $0.isWhitespace, $0.isPunctuation].map { $0 ? 1 : 0 } })

var word = "héllo wörld"
word.removeFirst(2)
word.removeLast(3)
word.removeFirst(0)
print(word)
word.removeLast(6)
print(word.isEmpty, [1, 2, 3].dropLast(2), [1, 2, 3].suffix(5), (1...5).suffix(2).map { $0 }, (1..<1).dropLast().count)

func bits<T: FixedWidthInteger>(_ values: [T]) {
    print(values.map { [$0.nonzeroBitCount, $0.leadingZeroBitCount, $0.trailingZeroBitCount] }, values.map { $0.byteSwapped })
}
bits([0, -1, 6, .min] as [Int8])
bits([0, 0x0180, .max] as [UInt16])
bits([0, -2, 0x0102_0300] as [Int32])
bits([0, -1, 0x0102_0304_0500] as [Int])
print((0 as UInt8).leadingZeroBitCount, (-1 as Int16).nonzeroBitCount, (0 as Int32).trailingZeroBitCount)

let few: Set = [3, 40], many = Set(0..<10)
for (a, b) in [(few, many), (many, few), (many, Set([77]))] {
    print(a.intersection(b).sorted(), a.subtracting(b).sorted(), a.isDisjoint(with: b), a.intersection([3, 4]).sorted())
}

let pairs = (0..<100).map { (key: $0 * 37 % 7, place: $0) }.sorted { $0.key < $1.key }
print(pairs.map { $0.place })
print([0.0001, 0.00009999, 123456.789, 9007199254740992, 1e16, -0.0, Double.leastNonzeroMagnitude], [0.0001, 0.3, 16777216, 3e7] as [Float])
print([-0.0, -0.3, -0.5, 0.49999999999999994, 2.5, -2.6, 4503599627370495.5, Double.infinity, Double.nan].map { (x: Double) in x.rounded() })

struct Steps: BidirectionalCollection {
    var startIndex: Int { return 2 }
    var endIndex: Int { return 7 }
    func index(after i: Int) -> Int { return i + 1 }
    func index(before i: Int) -> Int { return i - 1 }
    subscript(position: Int) -> Int { return position * position }
}
func ends<C: BidirectionalCollection>(_ items: C) {
    print([0, 2, 5, Int.max].map { [Array(items.suffix($0)), Array(items.dropLast($0))] })
}
ends(Steps())
ends([1, 2, 3, 4, 5, 6][1..<4])
ends([1, 2, 3].reversed())
ends(3..<6)
ends(3...6)
ends("xaé!y".dropFirst().dropLast())
ends("aé!".utf8)
ends("ae\u{301}!".unicodeScalars)

for text in ["abcdef", "àbcdéf"] {
    let places = Array(text.indices) + [text.endIndex]
    for limit in [0, 3, 5] {
        let moved = (-3...3).map { text.index(places[3], offsetBy: $0, limitedBy: places[limit]) }
        print(moved.map { $0.flatMap { places.firstIndex(of: $0) } ?? -1 }, terminator: " ")
    }
    var part = text.dropFirst()
    part.removeFirst(2)
    part.removeLast(3)
    print(part.isEmpty, text.contains("e\u{301}f"), text.contains("cde"), text.hasPrefix("a"), text.hasPrefix("a\u{300}b"))
}

struct Tagged: Hashable {
    let key: Int, side: String
    static func == (a: Tagged, b: Tagged) -> Bool { return a.key == b.key }
    func hash(into hasher: inout Hasher) { hasher.combine(key) }
}
var small: Set = [Tagged(key: 1, side: "small")]
let big = Set((0..<5).map { Tagged(key: $0, side: "big") })
print(small.intersection(big).map { $0.side }, big.intersection(small).map { $0.side })
small.formIntersection(big)
small.formIntersection([Tagged(key: 1, side: "literal")])
print(small.map { $0.side })

struct Refusal: Error {}
var unsorted = (0..<200).map { $0 * 73 % 200 }, comparisons = 0
try? unsorted.sort {
    comparisons += 1
    if comparisons == 1100 { throw Refusal() }
    return $0 < $1
}
print(unsorted.sorted() == Array(0..<200))
print([-0.5, 0.49999997, 8388607.5, -1.5].map { (x: Float) in x.rounded() })

let sequences: [[UInt8]] = [
    [0xE0, 0x80, 0x80], [0xE0, 0x9F, 0xBF], [0xE0, 0xA0, 0x80], [0xED, 0x9F, 0xBF], [0xED, 0xA0, 0x80], [0xED, 0xBF, 0xBF],
    [0xEE, 0x80, 0x80], [0xF0, 0x8F, 0xBF, 0xBF], [0xF0, 0x90, 0x80, 0x80], [0xF4, 0x8F, 0xBF, 0xBF],
    [0xF4, 0x90, 0x80, 0x80], [0xC0, 0x80], [0xF0, 0x9F, 0x98, 65], [0xF0, 0x9D, 0xA0, 0x80],
]
print(sequences.map { String(decoding: $0, as: UTF8.self).unicodeScalars.map { $0.value } })

let pieces = "café cafe\u{301} cafe caff cafe\u{301}\u{323} cafe\u{323}\u{301} 가 \u{1100}\u{1161} caf".split(separator: " ")
for left in pieces {
    print(pieces.map { left < $0 ? "<" : left == $0 ? "=" : ">" }.joined(), left == "café" as String, "caf" as String != left)
}
let backwards = [1, 2, 3, 4, 5].reversed()
print(Array(backwards.dropFirst(2).prefix(2)), Array(backwards.prefix(9)), backwards.distance(from: backwards.endIndex, to: backwards.startIndex))
print(Array("aé!".utf8.dropFirst().dropFirst(2)), Array("aé!".utf8.dropLast().prefix(9)), Array((1...9).dropFirst(2).dropFirst(5)))
print(many.dropFirst(3).count, many.suffix(2).count, many.distance(from: many.startIndex, to: many.endIndex), many.filter { $0 > 7 }.contains(9))
print(many.isStrictSubset(of: many), Set([3]).isStrictSubset(of: few), few.isStrictSubset(of: many), few.isStrictSubset(of: [3, 40, 40]))
print(many.isStrictSuperset(of: many), few.isStrictSuperset(of: [3, 3]), many.isStrictSuperset(of: few), many.isStrictSuperset(of: 1..<3))

var encoded = Array("a text that is too long to be inline, é".dropFirst(2).utf8), kept = encoded
encoded[0] = 84
print(String(decoding: encoded, as: UTF8.self), String(decoding: kept[5...], as: UTF8.self), Array("".utf8), Array("é".utf8))
for round in 0..<3 {
    var bytes: [UInt8] = [72, 105, 33]
    bytes[1] += UInt8(round)
    let text = String(decoding: bytes, as: UTF8.self)
    print(text, Array(text.utf8)[1], String(decoding: [] as [UInt8], as: UTF8.self).isEmpty)
}
