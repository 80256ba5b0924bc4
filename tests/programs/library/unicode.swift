// Characters are grapheme clusters, and strings compare by canonical equivalence.
let composed = "caf\u{E9}", decomposed = "cafe\u{301}"
print(composed == decomposed, decomposed.count, decomposed.unicodeScalars.count, decomposed.utf8.count, Set([composed, decomposed]).count)
print(decomposed.hasPrefix("cafe"), decomposed.hasSuffix("\u{E9}"), decomposed.contains("e"), decomposed.contains("\u{E9}"))
print("\u{212A}" == "K", ["K": 1]["\u{212A}"] as Any, "a\r\nb".count, "a\r\nb".split(separator: "\n").count, "é" < "f")
let mixed = "한글 👨‍👩‍👧 🇰🇷🇯🇵!"
print(mixed.count, mixed.utf16.count, Array(mixed), String(mixed.reversed()), mixed.dropLast(2), "straße".uppercased())
var built = "e"
built += "\u{301}"
print(built.count, Array("hé".utf8), "hé😀".unicodeScalars.map { $0.value }, Array("é😀".unicodeScalars))
print(String(decoding: [104, 195, 169, 255, 33], as: UTF8.self), Character(UnicodeScalar(65)), UnicodeScalar(0xD800) == nil, UInt8(ascii: "a"))
for character in "aZ7 \n,+$é٣" {
    let flags = [character.isLetter, character.isUppercase, character.isNumber, character.isWhitespace, character.isNewline,
                 character.isPunctuation, character.isSymbol, character.isHexDigit]
    print(flags.map { $0 ? "1" : "0" }.joined(), character.asciiValue as Any, character.wholeNumberValue as Any)
}
let letter: Character = "m"
print(letter.uppercased(), letter < "n", ("a"..."z").contains(letter), Character(UnicodeScalar(letter.asciiValue! + 1)))
