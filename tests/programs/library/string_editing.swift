// Strings that change in place, are searched by `switch`, or are read through a view, on both sides of the length at
// which they leave their two words.

enum Word: String, CaseIterable {
    case empty = "", kelvin = "K", eight = "12345678", nine = "123456789", fifteen = "123456789012345"
    case sixteen = "1234567890123456", sameEnd = "x234567890123456", carriage = "a\r", semicolon = ";", accent = "é"
}
print(Word.allCases.allSatisfy { Word(rawValue: $0.rawValue) == $0 })
for text in ["\u{212A}", "\u{37E}", "e\u{301}", "1234567", "12345678\0", "y234567890123456", "a\r\n"] {
    print(Word(rawValue: text) as Any)
}

func kind(of character: Character, isStrict: Bool) -> Int {
    switch character {
    case "a" where isStrict: return 0
    case "b", "c", "\r\n": return 1
    case "a": return 2
    case "K", "z": return 3
    case "a"..."y": return 4
    case "d": return 5
    default: return 6
    }
}
print("abc\r\n\u{212A}zd!".map { kind(of: $0, isStrict: false) }, kind(of: "a", isStrict: true))

func edit() {
    var text = "", model: [Character] = [], copies: [(String, [Character])] = [], state = 7
    func pick(_ bound: Int) -> Int {
        state = (state * 1103 + 12345) % 1_000_003
        return state % bound
    }
    for round in 0..<600 {
        let letters: [Character] = round % 200 < 100 ? ["a", "b", "c"] : ["a", "é", "😀", "\r\n", "한"]
        let start = pick(model.count + 1), end = start + pick(min(4, model.count - start + 1))
        let new = (0..<pick(round % 100 < 60 ? 6 : 2)).map { _ in letters[pick(letters.count)] }
        let from = text.index(text.startIndex, offsetBy: start), to = text.index(from, offsetBy: end - start)
        text.replaceSubrange(from..<to, with: new)
        model.replaceSubrange(start..<end, with: new)
        text.append(letters[round % 3])
        model.append(letters[round % 3])
        precondition(Array(text) == model && text == String(model) && text.hashValue == String(model).hashValue)
        precondition(text.utf16.count == model.reduce(0) { $0 + $1.utf16.count })
        if round % 7 == 0 { copies.append((text, model)) }
        if round % 200 == 199 { (text, model) = ("", []) }
    }
    print(copies.allSatisfy { Array($0.0) == $0.1 }, copies[20].0.debugDescription)
}
edit()

@inline(never) func readsAroundAnEdit(_ count: Int) {
    var text = String(repeating: "a", count: count)
    let before = text.utf8.first!
    text.replaceSubrange(...text.startIndex, with: "b")
    let (after, kept) = (text.utf8.first!, text)
    text.replaceSubrange(...text.startIndex, with: text)
    text.insert("é", at: text.startIndex)
    print(before, after, kept, text)
    print(text.withCString { pointer -> String in
        text.append("!")
        text.removeFirst()
        return String(cString: pointer)
    }, text.dropLast(3).withCString { String(cString: $0) }, "short".withCString { String(cString: $0) })
}
readsAroundAnEdit(20)

var units = String(repeating: "aé😀한", count: 60)
for _ in 0..<2 {
    let all = Array(units.utf16)
    print(all.count, all.indices.allSatisfy { offset in
        let index = units.utf16.index(units.endIndex, offsetBy: offset - all.count)
        return units.utf16[index] == all[offset] && index.utf16Offset(in: units) == offset
    })
    units.replaceSubrange(...units.index(after: units.startIndex), with: "xyz")
}
print(units.utf16.index(units.startIndex, offsetBy: 302, limitedBy: units.endIndex) == nil)
print(units.unicodeScalars.prefix(6).map(\.value), Array(units.prefix(5).utf8))

for text in ["", "-", "+", "+7", "-0", "007", "1 ", "/", ":", "@", "`", "[", "zZ", "é", "-128", "999999999999", "9999999999999"] {
    print(Int(text) as Any, Int(text, radix: 36) as Any, Int8(("x" + text).dropFirst()) as Any, UInt8(text) as Any)
}
print(",a,,bc,".split(separator: ","), ",a,,bc,".dropFirst().split(separator: ",", omittingEmptySubsequences: false))
print("Mixed Case 1".uppercased(), "A Much Longer Mixed Case".lowercased(), String(repeating: "abc", count: 7))

func decoded<Codec: UnicodeCodec>(_ units: [Codec.CodeUnit], as: Codec.Type) -> [Int] {
    var (codec, input, values) = (Codec(), units.makeIterator(), [Int]())
    while true {
        switch codec.decode(&input) {
        case .scalarValue(let scalar): values.append(Int(scalar.value))
        case .error: values.append(-1)
        case .emptyInput: return values
        }
    }
}
for lead: UInt8 in [0x7F, 0xC1, 0xC2, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5] {
    print([0x41, 0x8F, 0x90, 0x9F, 0xA0].map { decoded([lead, $0, 0xBF, 0x80], as: UTF8.self) })
}
print(decoded([0xD83D, 0xDE00, 0xD83D, 0x41, 0xDE00], as: UTF16.self), decoded([0x1F600, 0xD800], as: UTF32.self))
print([[0xC3, 0xA9], [0xC3], [0xEF, 0xBF, 0xBD], []].map { String(validating: $0 as [UInt8], as: UTF8.self) })
