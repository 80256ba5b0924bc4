// Making a closure reads an `unowned` entry that its body uses, so in a deinit that traps.
final class Task {
    let steps = 1
    deinit {
        let unused = { [unowned self] in print("not read") }
        unused()
        let used = { [unowned self] in print(self.steps) }
        print("made")
        used()
    }
}
_ = Task()
