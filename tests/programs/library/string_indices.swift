// The views of a string share its indices, which may point inside a character or a scalar.
let text = "ae\u{301}😀\r\nz"
print(text.utf16.count, Array(text.utf16), Array(text.utf16.reversed().prefix(5)), text.utf16.indices.map { $0.utf16Offset(in: text) })
for index in text.unicodeScalars.indices {
    print(text[index].debugDescription, index.samePosition(in: text) != nil, text.distance(from: text.startIndex, to: index),
        text.index(after: index).utf16Offset(in: text), text[index...].count)
}
let trail = String.Index(utf16Offset: 4, in: text)
print(text.utf16[trail], text.unicodeScalars[trail], trail.samePosition(in: text.unicodeScalars) == nil, text.utf16[trail...].count)
print(String(text.utf8.prefix(3)) as Any, String(text.utf8.prefix(4)) as Any, String(text.utf16.dropLast(4)) as Any, String(text.utf16) == text)
print(String(text.unicodeScalars.dropFirst(2)).unicodeScalars.count, Substring(text.unicodeScalars.prefix(2)), [text.prefix(1).base.utf8.count])
print(String(decoding: [0x48, 0xD83D, 0xDE00, 0xD800] as [UInt16], as: UTF16.self), String(decoding: [0x41, 0x110000] as [UInt32], as: UTF32.self))
print(String(cString: [104, 105, 0] as [CChar]), Array("é".utf8CString), ["a".utf8], ["a".utf16], ["a".unicodeScalars])

var rest = "one two"[...]
rest.removeFirst(2)
rest.removeLast()
print(rest, rest.startIndex.utf16Offset(in: rest.base), rest < "f", "f" >= rest, Double(rest.dropFirst(9)) as Any)
print("abc".contains(""), "a\r\n".contains("\n"), "abc".replacing("", with: "_"), "abc".split(separator: ""), "abc".ranges(of: "").count)
print("aXbXc".replacing("X", with: "--", maxReplacements: 1), "banana".ranges(of: "an").count, "prefix".trimmingPrefix("pre"))
print(["\u{301}a", "a\u{301}", "\u{600}", "\n\u{301}", "\u{301}\u{302}", "🏽", "\u{7F}"])

for character in "²五Ⅷ½٣^€ǅＦ" {
    print(character, character.isNumber, character.wholeNumberValue as Any, character.hexDigitValue as Any, character.isMathSymbol, character.isCased)
}
for scalar in "a😀-\u{301}½".unicodeScalars {
    let properties = scalar.properties
    print(scalar.escaped(asASCII: true), properties.generalCategory, properties.isEmoji, properties.isDash, properties.isXIDContinue,
        properties.numericValue as Any, scalar.utf16.count, UTF8.width(scalar))
}
print(Unicode.Scalar.self, String(reflecting: Unicode.Scalar.self))

struct Log: TextOutputStream {
    var parts: [String] = []
    mutating func write(_ string: String) { if !string.isEmpty { parts.append(string) } }
}
var log = Log()
debugPrint("a", 1, to: &log)
"b".write(to: &log)
func require(_ holds: Bool, file: StaticString = #fileID, line: UInt = #line) {
    precondition(holds, "unmet", file: file, line: line)
    print(log.parts.joined(), file, type(of: file))
}
require(true)
