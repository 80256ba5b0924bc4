enum Option: Equatable { case flag(Character), named(String, value: String?), positional(String) }
struct Arguments {
    private(set) var options: [Option] = []
    init(_ args: ArraySlice<String> = CommandLine.arguments.dropFirst()) {
        var it = args.makeIterator()
        while let a = it.next() {
            if a == "--" { options += IteratorSequence(it).map(Option.positional); break }
            else if a.hasPrefix("--") { let kv = a.dropFirst(2).split(separator: "=", maxSplits: 1); options.append(.named(String(kv[0]), value: kv.count > 1 ? String(kv[1]) : nil)) }
            else if a.first == "-" { options.append(contentsOf: a.dropFirst().map { .flag($0) }) }
            else { options.append(.positional(a)) }
        }
    }
    subscript<T: LosslessStringConvertible>(name: String, as _: T.Type = T.self) -> T? { for case .named(name, let v?) in options { return T(v) }; return nil }
    func choice<T: RawRepresentable & CaseIterable>(_ name: String) -> T where T.RawValue == String { self[name].flatMap(T.init(rawValue:)) ?? T.allCases.first! }
}
enum Format: String, CaseIterable { case plain, json }
let a = Arguments(["-vx", "--jobs=4", "--ratio=0.5", "--format=json", "--dry", "in.txt", "--", "-n"])
let jobs: Int = a["jobs"] ?? 1, format: Format = a.choice("format")
print(jobs, a["ratio", as: Float.self]!, format, a.choice("nope") as Format, a.options.contains(.flag("x")), a.options.suffix(3), Arguments().options)
