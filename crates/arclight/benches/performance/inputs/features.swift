// Times each feature of the language and the library on `n` items. Arguments: a small and a large `n`, and optionally
// a part of the names to run. Prints a line for each: name, nanoseconds per item at both sizes, and a checksum.
import Foundation

let arguments = CommandLine.arguments
let small = Int(arguments[1])!
let large = Int(arguments[2])!
let wanted = arguments.count > 3 ? arguments[3] : ""

/// What a feature works on. Building it is not timed.
final class Input {
    let n: Int
    let numbers: [Int]
    let reals: [Double]
    let words: [String]
    let paths: [String]
    let text: String
    let accented: String
    let table: [Int: Int]
    let members: Set<Int>
    let nodes: [Node]
    let shapes: [Shape]
    let things: [Any]

    init(_ n: Int) {
        // Cubing permutes the numbers below this prime, so they are distinct and in no order.
        let numbers = (0..<n).map { (i: Int) -> Int in (i * i * i) % 1_000_037 }
        let words = numbers.map { "w" + String($0, radix: 36) }
        self.n = n
        self.numbers = numbers
        self.words = words
        reals = numbers.map { Double($0) / 64 }
        paths = words.map { "/usr/share/dictionary/" + $0 }
        text = String(words.joined(separator: " ").prefix(n))
        accented = String(words.joined(separator: "é ").prefix(n))
        table = Dictionary(uniqueKeysWithValues: zip(numbers, 0..<n))
        members = Set(numbers)
        nodes = numbers.map { $0 % 3 == 0 ? Leaf($0) : Node($0) }
        shapes = numbers.map { (a: Int) -> Shape in a % 2 == 0 ? Square(side: a) : Box(a: a, b: 2, c: 3, d: 4) }
        things = numbers.map { (number: Int) -> Any in number % 2 == 0 ? number : "odd" }
    }
}

class Node {
    var key: Int
    init(_ key: Int) { self.key = key }
    func weight() -> Int { return key }
}
final class Leaf: Node {
    override func weight() -> Int { return 1 }
}
final class Target {
    var hits = 0
}
final class Watcher {
    weak var weakly: Target?
    unowned let surely: Target
    init(_ target: Target) {
        weakly = target
        surely = target
    }
}
final class Guard {
    static var ended = 0
    deinit { Guard.ended += 1 }
}
final class Grid {
    var cells: [Int] = []
    var changes = 0
    var level = 0 { didSet { changes += 1 } }
}
protocol Shape { func area() -> Int }
struct Square: Shape {
    let side: Int
    func area() -> Int { return side &* side }
}
struct Box: Shape {
    let a, b, c, d: Int
    func area() -> Int { return a &* b &+ c &* d }
}
struct Point: Hashable { var x, y: Int }
struct Stack<Element> {
    var items: [Element] = []
    mutating func push(_ item: Element) { items.append(item) }
    mutating func pop() -> Element? { return items.popLast() }
}
enum Failure: Error { case odd(Int) }
enum Suit: String, CaseIterable { case clubs, diamonds, hearts, spades }
indirect enum List { case end, link(Int, List) }

@inline(never) func half(_ n: Int) throws -> Int {
    if n % 2 == 1 { throw Failure.odd(n) }
    return n / 2
}
func fibonacci(_ n: Int) -> Int { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2) }
func gcd(_ a: Int, _ b: Int) -> Int { return b == 0 ? a : gcd(b, a % b) }

let inputs = [Input(small), Input(large)]

@inline(never) func time(_ name: String, _ feature: (Input) -> Int) {
    guard wanted.isEmpty || name.contains(wanted) else { return }
    var line = name
    var checksum = 0
    for input in inputs {
        var best = UInt64.max
        for _ in 0..<5 {
            let start = DispatchTime.now().uptimeNanoseconds
            for _ in 0..<large / input.n { checksum = checksum &* 31 &+ feature(input) }
            best = min(best, DispatchTime.now().uptimeNanoseconds - start)
        }
        line += "\t\(Double(best) / Double(large))"
    }
    print("\(line)\t\(checksum)")
}

/// Adds up what `step` gives for each item.
@inline(__always) func sum<S: Sequence>(_ items: S, _ step: (S.Element) -> Int) -> Int {
    var total = 0
    for item in items { total &+= step(item) }
    return total
}

// Arithmetic and calls

time("integer checked sum") { input in input.numbers.reduce(0, +) }
time("integer division") { input in sum(input.numbers) { 1_000_000_007 / ($0 + 1) } }
time("integer gcd") { input in sum(input.numbers) { gcd($0, 5040) } }
time("integer bits") { input in
    sum(input.numbers) { (number: Int) -> Int in
        let shifted: Int = number << (number & 7)
        return (shifted ^ number).nonzeroBitCount
    }
}
time("float polynomial") { input in
    var total = 0.0
    for x in input.reals {
        let linear: Double = x * 0.5 + 1
        total += (linear * x).squareRoot()
    }
    return Int(total)
}
time("float conversion") { input in sum(input.reals) { Int($0.rounded()) + Int($0) } }
time("float sin and exp") { input in
    var total = 0.0
    for x in input.reals { total += sin(x) * exp(x / -9999.0) }
    return Int(total)
}
time("float saxpy") { input in
    var y = input.reals
    for i in 0..<input.n { y[i] = 2.5 * input.reals[i] + y[i] }
    return Int(y[input.n / 2])
}
time("recursion") { input in sum(0..<input.n / 10) { fibonacci(6 + $0 % 2) } }
time("stride") { input in sum(stride(from: input.n * 3, to: 0, by: -3)) { input.numbers[$0 / 4] } }

// Objects, protocols, closures and errors

time("class allocation") { input in input.numbers.map { Node($0) }.count }
time("class dispatch") { input in sum(input.nodes) { $0.weight() } }
time("class deinit") { input in (0..<input.n).map { _ in Guard() }.count + Guard.ended % 2 }
time("class observer") { input in
    let grid = Grid()
    for number in input.numbers { grid.level = number }
    return grid.changes
}
time("weak read") { input in
    let target = Target(), watchers = [Watcher(target), Watcher(target)]
    for number in input.numbers { watchers[number & 1].weakly?.hits += 1 }
    return target.hits
}
time("unowned read") { input in
    let target = Target(), watchers = [Watcher(target), Watcher(target)]
    for number in input.numbers { watchers[number & 1].surely.hits += 1 }
    return target.hits
}
time("weak creation") { input in (0..<input.n).map { _ in Target() }.map { Watcher($0) }.count }
time("existential call") { input in sum(input.shapes) { $0.area() } }
time("existential boxing") { input in input.numbers.map { Box(a: $0, b: 1, c: 2, d: 3) as Shape }.count }
time("cast to class") { input in sum(input.nodes) { ($0 as? Leaf)?.key ?? 0 } }
time("cast from Any") { input in sum(input.things) { $0 as? Int ?? 1 } }
time("cast to protocol") { input in sum(input.things) { $0 is CustomStringConvertible ? 1 : 0 } }
time("generic stack") { input in
    var stack = Stack<Point>(), total = 0
    for number in input.numbers { stack.push(Point(x: number, y: 1)) }
    while let point = stack.pop() { total += point.x }
    return total
}
time("closure escaping") { input in sum(input.numbers.map { number in { number + input.n } }) { $0() } }
time("throw and catch") { input in sum(input.numbers) { (try? half($0)) ?? 1 } }
time("enum raw value") { input in
    sum(input.numbers) { Suit(rawValue: Suit.allCases[$0 & 3].rawValue) == .hearts ? 1 : 0 }
}
time("enum indirect") { input in
    sum(0..<input.n / 100) { start in
        var list = List.end, total = 0
        for number in start..<start + 100 { list = .link(number, list) }
        while case .link(let number, let rest) = list { (total, list) = (total + number, rest) }
        return total
    }
}

// Arrays

time("array append") { input in
    var items: [Int] = []
    for number in input.numbers { items.append(number) }
    return items.count
}
time("array write") { input in
    var items = [Int](repeating: 0, count: input.n)
    for i in 1..<input.n { items[i] = items[i - 1] ^ i }
    return items[input.n - 1]
}
time("array write in a class") { input in
    let grid = Grid()
    grid.cells = input.numbers
    for i in 0..<input.n { grid.cells[i] += i }
    return grid.cells[input.n / 2]
}
time("array of arrays") { input in
    var rows = [[Int]](repeating: [Int](repeating: 1, count: 50), count: input.n / 50)
    for i in 1..<rows.count { for j in 1..<50 { rows[i][j] = (rows[i - 1][j] + rows[i][j - 1]) & 0xFFFF } }
    return rows[rows.count - 1][49]
}
time("array small temporaries") { input in sum(input.numbers) { ([Int](repeating: $0, count: $0 & 3) + [1]).count } }
time("array repeating") { input in [Int](repeating: input.n, count: input.n)[input.n / 2] }
time("array map") { input in input.numbers.map { $0 &* 3 }[input.n / 2] }
time("array filter") { input in input.numbers.filter { $0 & 4 == 0 }.count }
time("array compactMap") { input in input.numbers.compactMap { $0 & 4 == 0 ? $0 : nil }.count }
time("array flatMap") { input in input.numbers.flatMap { [$0, 1] }.count }
time("array lazy chain") { input in input.numbers.lazy.map { $0 + 1 }.filter { $0 & 4 == 0 }.reduce(0, +) }
time("array zip and enumerated") { input in
    sum(zip(input.numbers, input.numbers.dropFirst()).enumerated()) { $0.offset ^ $0.element.1 }
}
time("array reversed") { input in Array(input.numbers.reversed())[1] }
time("array reversed view") { input in sum(0..<input.n) { input.numbers.reversed().dropFirst($0).first! } }
time("array search") { input in (input.numbers.firstIndex(of: -1) ?? 0) + (input.numbers.contains(-2) ? 1 : 0) }
time("array min and max") { input in input.numbers.max()! - input.numbers.min()! }
time("array equality") { input in input.numbers == input.numbers + [] ? 1 : 0 }
time("array slices") { input in sum(0..<input.n - 4) { input.numbers[$0..<$0 + 4].reduce(0, +) } }
time("array slice as a queue") { input in
    var queue = input.numbers[...], total = 0
    while let number = queue.popFirst() { total += number }
    return total
}
time("array insert and remove") { input in
    var items = Array(0..<32)
    for number in input.numbers { items.insert(items.remove(at: number & 31), at: number & 15) }
    return items[3]
}
time("array removeAll") { input in
    var items = input.numbers
    items.removeAll { $0 & 4 == 0 }
    return items.count
}
time("array swapAt") { input in
    var items = input.numbers
    for i in 0..<input.n { items.swapAt(i, i / 2) }
    return items[1]
}
time("array copy of objects") { input in (input.nodes + [Node(0)]).count }
time("array split and joined") { input in Array(input.numbers.split { $0 & 7 == 0 }.joined()).count }
time("sort integers") { input in input.numbers.sorted()[1] }
time("sort descending integers") { input in Array((0..<input.n).reversed()).sorted()[1] }
time("sort objects") { input in input.nodes.sorted { $0.key > $1.key }[1].key }
time("sort short strings") { input in input.words.sorted()[1].count }
time("sort long strings") { input in input.paths.sorted()[1].count }

// Dictionaries and sets

time("dictionary insert") { input in
    var table: [Int: Int] = [:]
    for number in input.numbers { table[number] = 1 }
    return table.count
}
time("dictionary lookup") { input in sum(input.numbers) { (input.table[$0] ?? 0) + (input.table[-$0] ?? 0) } }
time("dictionary remove") { input in
    var table = input.table
    return sum(input.numbers) { table.removeValue(forKey: $0) ?? 0 }
}
time("dictionary short keys") { input in input.words.reduce(into: [String: Int]()) { $0[$1, default: 0] += 1 }.count }
time("dictionary long keys") { input in input.paths.reduce(into: [String: Int]()) { $0[$1, default: 0] += 1 }.count }
time("dictionary grouping") { input in Dictionary(grouping: input.numbers) { $0 & 63 }.count }
time("dictionary iteration") { input in sum(input.table) { $0.key ^ $0.value } + input.table.values.reduce(0, +) }
time("dictionary transforms") { input in
    input.table.mapValues { $0 + 1 }.filter { $0.key & 1 == 0 }.merging(input.table, uniquingKeysWith: +).count
}
time("set of structs") { input in Set(input.numbers.map { Point(x: $0 & 255, y: $0 >> 8) }).count }
time("set of spaced integers") { input in Set((0..<input.n).map { $0 * 832_040 }).count }
time("set algebra") { input in input.members.union([1]).intersection(input.members).subtracting([0]).count }
time("set small with large") { input in
    sum(0..<input.n / 1000) { (number: Int) -> Int in
        let few: Set<Int> = [number, 0]
        let common: Int = few.intersection(input.members).count + few.subtracting(input.members).count
        return few.isDisjoint(with: input.members) ? 0 : common
    }
}

// Strings

time("string append character") { input in
    var text = ""
    for character in input.text { text.append(character) }
    return text.utf8.count
}
time("string append word") { input in
    var text = ""
    for word in input.words { text += word }
    return text.utf8.count
}
time("string short concatenation") { input in sum(input.words) { ($0 + ":" + $0).utf8.count } }
time("string interpolation") { input in sum(input.numbers) { "item \($0) of \(input.n)".utf8.count } }
time("string from Double") { input in sum(input.reals) { String($0).utf8.count } }
time("string from struct") { input in sum(input.numbers.prefix(input.n / 20)) { "\(Point(x: $0, y: 1))".utf8.count } }
time("string format") { input in sum(input.reals.prefix(input.n / 20)) { String(format: "%.2f", $0).utf8.count } }
time("string to Int") { input in sum(input.numbers) { Int(String($0))! } }
time("string comparison") { input in sum(1..<input.n) { input.words[$0] < input.words[$0 - 1] ? 1 : 0 } }
time("string long equality") { input in sum(1..<input.n) { input.paths[$0] == input.paths[$0 - 1] ? 1 : 0 } }
time("string with a long one") { input in
    let rest = input.accented.dropFirst()
    return sum(input.words) { input.accented < $0 || rest == $0 ? 1 : 0 }
}
time("string switch") { input in
    sum(input.words) { (word: String) -> Int in
        switch word {
        case "w0": return 1
        case "if", "else": return 2
        default: return 3
        }
    }
}
time("string character classes") { input in
    sum(input.text) { $0.isLetter ? 1 : $0.isNumber ? 2 : $0.isWhitespace ? 3 : 4 }
}
time("string character values") { input in sum(input.text) { ($0.wholeNumberValue ?? 0) + Int($0.asciiValue ?? 0) } }
time("string accented iteration") { input in sum(input.accented) { $0 == "é" ? 1 : 0 } }
time("string accented count") { input in input.accented.count }
time("string utf8 and scalars") { input in
    sum(input.text.utf8) { Int($0) } + sum(input.accented.unicodeScalars) { Int($0.value) }
}
time("string utf8 slices") { input in sum(0..<input.n) { Int(input.text.utf8.dropFirst($0).first!) } }
time("string utf16 count") { input in sum(input.paths) { $0.utf16.count } }
time("string indices") { input in sum(input.text.indices) { input.text[$0] == " " ? 1 : 0 } }
time("string to and from array") { input in String(Array(input.text).reversed()).utf8.count }
time("string decoding") { input in String(decoding: Array(input.text.utf8), as: UTF8.self).utf8.count }
time("string split") { input in input.text.split(separator: " ").count }
time("string accented split") { input in input.accented.split(separator: " ").count }
time("string components") { input in input.text.components(separatedBy: " ").count }
time("string joined") { input in input.words.joined(separator: ", ").utf8.count }
time("string case") { input in input.text.uppercased().lowercased().utf8.count }
time("string search") { input in sum(input.paths) { $0.contains("ary/w1") ? 1 : 0 } }
time("string prefix tests") { input in sum(input.paths) { $0.hasPrefix("/usr") && $0.hasSuffix("0") ? 1 : 0 } }
time("string replacing") { input in input.text.replacingOccurrences(of: " w", with: "-").utf8.count }
time("string trimming") { input in sum(input.words) { $0.trimmingCharacters(in: .whitespaces).utf8.count } }
time("string substrings") { input in sum(input.paths) { String($0.dropFirst(5).prefix(9)).utf8.count } }
time("string dropFirst to the end") { input in
    var rest = input.accented[...], total = 0
    while let first = rest.first { (total, rest) = (total + (first == " " ? 1 : 0), rest.dropFirst()) }
    return total
}
time("string dropLast to the start") { input in
    var rest = input.accented.prefix(input.n / 20), total = 0
    while let last = rest.last { (total, rest) = (total + (last == " " ? 1 : 0), rest.dropLast()) }
    return total
}
time("string removeLast") { input in
    var text = input.text, total = 0
    while !text.isEmpty { total += text.removeLast() == " " ? 1 : 0 }
    return total
}
time("print") { input in
    // These lines have no tab, so they are not taken for results.
    for number in input.numbers.prefix(input.n / 10) { print(number, "items") }
    return 0
}
