class Entry {
    var name: String; weak var parent: Folder?
    var size: Int { 0 }
    var path: String { [parent?.path, name].compactMap { $0 }.joined(separator: "/") }
    init(_ name: String) { self.name = name }
    deinit { print("rm", name) }
}
final class File: Entry { private var bytes: Int; override var size: Int { get { bytes } set { bytes = newValue } }; init(_ n: String, _ s: Int) { bytes = s; super.init(n) } }
final class Folder: Entry {
    var children: [Entry] = [] { didSet { children.forEach { $0.parent = self } } }
    override var size: Int { children.map(\.size).reduce(0, +) }
    convenience init(_ n: String, _ kids: () -> [Entry]) { self.init(n); children = kids() }
    subscript(path: String) -> Entry? { path.split(separator: "/").reduce(self as Entry?) { e, part in (e as? Folder)?.children.first { $0.name == part } } }
    func walk(depth: Int = 0, _ visit: (Entry, Int) throws -> Void) rethrows { for c in children { try visit(c, depth); try (c as? Folder)?.walk(depth: depth + 1, visit) } }
}
var root: Folder? = Folder("~") { [File("a.txt", 10), Folder("src") { [File("main.swift", 200), File("util.swift", 50)] }] }
(root?["src/main.swift"] as? File)?.size *= 2
root?.walk { print(String(repeating: "  ", count: $1) + $0.name, $0.size) }
let kept = root?["src/util.swift"]
print(kept?.path ?? "", root?["x/y"] == nil)
root = nil
print(kept!.path)
