// Foundation's searches and comparisons, with their options, and its regular expressions.
import Foundation

func find(_ text: String, _ pattern: String, _ options: String.CompareOptions = []) -> String {
    text.range(of: pattern, options: options).map { "\(NSRange($0, in: text))" } ?? "-"
}
let searches = [
    ("a\r\nb", "\n"), ("cafe\u{301}s", "e"), ("cafe\u{301}s", "é"), ("cafés", "e\u{301}"), ("👨‍👩‍👧", "👩"), ("abc", ""),
    ("Straße", "SS"), ("aÉb", "e"), ("aaa", "aa"),
]
for (text, pattern) in searches {
    let all: [String.CompareOptions] = [[], .literal, .caseInsensitive, [.caseInsensitive, .diacriticInsensitive], .backwards, .anchored, [.anchored, .backwards]]
    print(all.map { find(text, pattern, $0) }, text.contains(pattern), text.replacingOccurrences(of: pattern, with: "_").debugDescription)
}
for (a, b) in [("é", "f"), ("é", "e\u{301}"), ("a10", "a9"), ("a", "B"), ("\u{FF5E}", "😀"), ("_", "A")] {
    print(([[], .literal, .numeric, .caseInsensitive, .diacriticInsensitive] as [String.CompareOptions]).map { a.compare(b, options: $0).rawValue })
}
print(["it's o'clock", "a1b x_y a.b", "ßa", "HELLO wORLD"].map(\.capitalized), "Crème".folding(options: [.diacriticInsensitive, .caseInsensitive], locale: nil))
print("flower".commonPrefix(with: "flow"), "ABc".commonPrefix(with: "abd", options: .caseInsensitive), "😀a".padding(toLength: 5, withPad: "xy", startingAt: 1))
"a\nb\r\n\nc\n".enumerateLines { line, _ in print([line], terminator: "") }

var set = CharacterSet(charactersIn: "a"..."f").union(.decimalDigits)
set.remove(charactersIn: "bc")
print("abcdz9".unicodeScalars.map(set.contains), set.isSuperset(of: ["a", "1"]), set.inverted.inverted == set, CharacterSet.letters.isDisjoint(with: .symbols))
print("--a-b--".trimmingCharacters(in: ["-"]), "a1b".rangeOfCharacter(from: .letters, options: .backwards).map { NSRange($0, in: "a1b") }!)

print("a1b22".replacingOccurrences(of: "([a-z])(\\d+)", with: "$2\\$$1", options: .regularExpression), find("x 12", "(?<= )\\d+$", .regularExpression))
let source = "é😀 width=12, HEIGHT=, depth=3"
let whole = NSRange(source.startIndex..., in: source)
let regex = try NSRegularExpression(pattern: "(?<key>[a-z]+)=(\\d+)?", options: .caseInsensitive)
for match in regex.matches(in: source, range: whole) {
    print(match.range, source[Range(match.range(withName: "key"), in: source)!], Range(match.range(at: 2), in: source).map { source[$0] } as Any)
}
print(regex.stringByReplacingMatches(in: source, range: whole, withTemplate: "<$1>"), regex.numberOfCaptureGroups, regex.firstMatch(in: "no", range: NSMakeRange(0, 2)) == nil)
print((try? NSRegularExpression(pattern: "(")) == nil, NSRegularExpression.escapedPattern(for: "a.b*"))
