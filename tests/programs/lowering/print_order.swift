// `print` writes each item before it describes the next.
struct Loud: CustomStringConvertible {
    let name: String
    var description: String { print("<\(name)>", terminator: ""); return name }
}
print("start", Loud(name: "a"), 1, Loud(name: "b"), separator: ", ")
print(0, Loud(name: "c") as Any, Optional(Loud(name: "d")) as Any)
print(Loud(name: "e"), terminator: "!\n")
debugPrint("text", Loud(name: "f"))
struct Pieces: TextOutputStream {
    var all: [String] = []
    mutating func write(_ text: String) { if !text.isEmpty { all.append(text) } }
}
var pieces = Pieces()
print(1, "two", to: &pieces)
print(pieces.all)
print(0, [Loud(name: "g"), Loud(name: "h")])
