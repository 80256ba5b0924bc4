// Scanners, sets of indices, defaults, and the mutable objects.
import Foundation

let scanner = Scanner(string: " Width = 12.5e1, x -40 0xFFa rest of it")
print(scanner.scanString("width") as Any, scanner.scanInt() as Any, scanner.scanCharacter() as Any, scanner.scanDouble() as Any)
print(scanner.scanUpToCharacters(from: ["-"]) as Any, scanner.scanInt() as Any, scanner.isAtEnd)
var colour: UInt64 = 0
print(scanner.scanHexInt64(&colour), colour, scanner.scanCharacters(from: .letters) as Any, scanner.scanUpToString("none") as Any, scanner.isAtEnd)

var rows = IndexSet(integersIn: 2..<6)
rows.insert(9)
rows.remove(3)
print(Array(rows), rows, rows.last!, Array(rows.rangeView), rows.integerGreaterThan(5)!, Array(rows.subtracting([4, 9]).reversed()))
print(IndexSet(integersIn: 0..<1 << 40).count, IndexPath(index: 1).appending(2), IndexPath(indexes: [1, 2]) < [1, 3])

let suite = UUID().uuidString
let defaults = UserDefaults(suiteName: suite)!
print(defaults.integer(forKey: "count"), defaults.string(forKey: "name") as Any)
defaults.set(3, forKey: "count")
defaults.set(["a"], forKey: "list")
print(defaults.double(forKey: "count"), defaults.object(forKey: "count") as? Int as Any, defaults.stringArray(forKey: "list")!)
defaults.removePersistentDomain(forName: suite)

let list = NSMutableArray()
list.add(1)
list.insert("a", at: 0)
let table = NSMutableDictionary()
table["k"] = list
let text = NSMutableString(string: "ab")
text.insert("-", at: 1)
print(list.count, (table["k"] as? NSArray)?[0] as Any, text, NSDecimalNumber(decimal: 2.5).doubleValue, NSDecimalNumber(string: "12").intValue)
print("é".decomposedStringWithCanonicalMapping.unicodeScalars.count, "ﬁ²".precomposedStringWithCompatibilityMapping, String(cString: NSNumber(value: 1.5).objCType))

enum Setting: String, Codable, CodingKeyRepresentable { case volume }
let coded = try JSONEncoder().encode([Setting.volume: 3])
print(String(decoding: coded, as: UTF8.self), try JSONDecoder().decode([Setting: Int].self, from: coded))

struct ByLength: SortComparator {
    var order = SortOrder.forward
    func compare(_ a: String, _ b: String) -> ComparisonResult { a.count < b.count ? .orderedAscending : a.count > b.count ? .orderedDescending : .orderedSame }
}
print(["ccc", "a", "bb"].sorted(using: ByLength()))

"12 rest".withCString { start in
    var end: UnsafeMutablePointer<CChar>?
    print(strtol(start, &end, 10), String(format: "[%s]", end!), pow(Decimal(2), 70), pow(Decimal(string: "1.5")!, 3))
}
