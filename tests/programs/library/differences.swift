// The differences between collections, and decoding one scalar at a time.
var seed = 1
func word() -> String {
    seed = (seed * 1103515245 + 12345) % 2147483648
    return String(seed / 7 % 1_000_000, radix: 3).dropFirst(seed % 11).description
}
for _ in 0..<12 {
    let (old, new) = (word(), word())
    let difference = new.difference(from: old)
    let steps = difference.map { change -> String in
        switch change {
        case .remove(let offset, let element, _): return "-\(element)@\(offset)"
        case .insert(let offset, let element, _): return "+\(element)@\(offset)"
        }
    }
    print(old, new, steps.joined(separator: " "), old.applying(difference) == new, new.applying(difference.inverse()) == old)
}
let moves = [2, 3, 1].difference(from: [1, 2, 3]).inferringMoves()
print(moves.removals, moves.insertions, [Int]().applying(moves) as Any, [1].difference(from: [1]).isEmpty)

func decodeAll<Codec: UnicodeCodec>(_ units: [Codec.CodeUnit], as _: Codec.Type) -> [UnicodeDecodingResult] {
    var (codec, input) = (Codec(), units.makeIterator())
    return Array(AnyIterator { codec.decode(&input) }.prefix { $0 != .emptyInput })
}
print(decodeAll([0x41, 0xE2, 0x82, 0x41, 0xF0, 0x9F, 0x98, 0x80, 0xED, 0xA0, 0xC0, 0xC3], as: UTF8.self))
print(decodeAll([0xD83D, 0xDE00, 0xD83D, 0x41, 0xDE00], as: UTF16.self))
UTF16.encode("😀") { print($0) }
