class Document {
    var lines: [String] = []
    var undoStack: [(name: String, action: () -> Void)] = []
    deinit { print("document closed with \(undoStack.count) undos") }
    func add(_ line: String) {
        lines.append(line)
        undoStack.append(("add", { [unowned self] in self.lines.removeLast() }))
    }
    func replace(at index: Int, with text: String) {
        let old = lines[index]
        lines[index] = text
        undoStack.append((name: "replace", action: { [weak self] in self?.lines[index] = old }))
    }
    func undo() {
        guard let (name, action) = undoStack.popLast() else { print("nothing to undo"); return }
        action()
        print("undid", name, lines)
    }
}
func edit() -> () -> Void {
    let doc = Document()
    doc.undo()
    doc.add("one")
    doc.add("two")
    doc.replace(at: 0, with: "uno")
    doc.undo()
    doc.undo()
    doc.replace(at: 0, with: "eins")
    return doc.undoStack[1].action
}
let stale = edit()
stale()
print("finished")
