// Inserts into and searches a B-tree whose nodes keep arrays of keys, records and children.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

final class Record {
    let key: Int
    var hits = 0

    init(key: Int) { self.key = key }
}

final class Page {
    var records: [Record] = []
    var children: [Page] = []
    var isLeaf: Bool { children.isEmpty }

    func position(of key: Int) -> Int {
        var index = 0
        while index < records.count && records[index].key < key { index += 1 }
        return index
    }
}

final class BTree {
    private let degree = 4
    private var root = Page()

    func find(_ key: Int) -> Record? {
        var page = root
        while true {
            let index = page.position(of: key)
            if index < page.records.count, page.records[index].key == key { return page.records[index] }
            if page.isLeaf { return nil }
            page = page.children[index]
        }
    }

    func insert(_ record: Record) {
        if root.records.count == 2 * degree - 1 {
            let top = Page()
            top.children.append(root)
            split(top, at: 0)
            root = top
        }
        insert(record, into: root)
    }

    private func insert(_ record: Record, into page: Page) {
        var index = page.position(of: record.key)
        if page.isLeaf {
            page.records.insert(record, at: index)
            return
        }
        if page.children[index].records.count == 2 * degree - 1 {
            split(page, at: index)
            if record.key > page.records[index].key { index += 1 }
        }
        insert(record, into: page.children[index])
    }

    private func split(_ parent: Page, at index: Int) {
        let full = parent.children[index]
        let sibling = Page()
        sibling.records = Array(full.records[degree...])
        full.records.removeLast(degree - 1)
        if !full.isLeaf {
            sibling.children = Array(full.children[degree...])
            full.children.removeLast(degree)
        }
        parent.records.insert(full.records.removeLast(), at: index)
        parent.children.insert(sibling, at: index + 1)
    }

    func forEach(_ visit: (Record) -> Void) { walk(root, visit) }

    private func walk(_ page: Page, _ visit: (Record) -> Void) {
        for (index, record) in page.records.enumerated() {
            if !page.isLeaf { walk(page.children[index], visit) }
            visit(record)
        }
        if let last = page.children.last { walk(last, visit) }
    }
}

func run(_ operations: Int) {
    var generator = Generator(state: 11)
    let tree = BTree()
    for _ in 0..<operations {
        let key = generator.next(below: operations / 2)
        if let record = tree.find(key) { record.hits += 1 } else { tree.insert(Record(key: key)) }
    }
    var checksum = 0
    tree.forEach { checksum = (checksum * 31 + $0.key + $0.hits) % 1_000_003 }
    print("checksum \(checksum)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 20000)
