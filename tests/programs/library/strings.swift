// Building, indexing, searching and splitting strings.
import Foundation

var text = ""
for n in 0..<12 { text += "\(n)," }
let copy = text
text.append("end")
text.append(Character("!"))
print(text, copy, text.count, text.removeLast(), text.removeFirst(), text.popLast() as Any, text)

var greeting = "Hello, world"
let comma = greeting.firstIndex(of: ",")!
print(greeting[..<comma], greeting[comma...], greeting[greeting.index(comma, offsetBy: 2)], greeting.distance(from: greeting.startIndex, to: comma))
greeting.insert("!", at: greeting.endIndex)
greeting.insert(contentsOf: " there", at: comma)
greeting.remove(at: greeting.startIndex)
greeting.replaceSubrange(greeting.startIndex...greeting.startIndex, with: "E")
print(greeting, greeting.prefix(3), greeting.suffix(3), greeting.dropFirst(6).dropLast(), String(greeting.reversed()))
print(greeting.uppercased(), greeting.lowercased(), "two words".capitalized, greeting.hasPrefix("El"), greeting.hasSuffix("?"))
print(greeting.contains("there"), greeting.contains("z"), greeting.filter { $0 != "l" }, String(greeting.sorted()), Array("abc"))
print("a,b,,c".split(separator: ","), "a,b,,c".components(separatedBy: ","), "a b c".split(separator: " ", maxSplits: 1))
print("1 + 2".split(whereSeparator: { !$0.isNumber }).map { Int($0)! }, "a--b".split(separator: "--"), "x y\nz".components(separatedBy: .whitespacesAndNewlines))
print("[" + "  pad \n".trimmingCharacters(in: .whitespacesAndNewlines) + "]", "banana".replacingOccurrences(of: "an", with: "AN"))
print("ab".padding(toLength: 5, withPad: ".", startingAt: 0), "abcdef".padding(toLength: 3, withPad: " ", startingAt: 0))
if let found = greeting.range(of: "there") { print(greeting[found.upperBound...]) }
print(["tab\t", "quote\"", "it's", "slash\\", "line\n", "nul\0", "bell\u{7}"], String(repeating: "=-", count: 10))
print("apple" < "apply", "Zebra" < "apple", "a" < "ab", greeting.prefix(2) == "El", greeting.prefix(1) + "x")
var rest = "one two"[...]
while let first = rest.popFirst(), first != " " { print(first, terminator: "") }
print("|" + rest, String(describing: [1]), String(reflecting: "q"), String(3.5), String(42))
debugPrint("quoted", 1, ["a"])
print("banana".ranges(of: "an").count, "unhappy".trimmingPrefix("un"), "a".compare("b") == .orderedAscending, "Ab".caseInsensitiveCompare("aB") == .orderedSame)
