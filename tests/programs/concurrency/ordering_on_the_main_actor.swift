// Tasks reach the main actor in the order in which they were made, among the main queue's own blocks.
import Foundation

func double(_ n: Int) async -> Int { n * 2 }

for index in 1...3 { Task { print("task", index) } }
DispatchQueue.main.async { print("block") }
Task { @MainActor in print("last task") }
print("before the first await")
print(await double(21))

@MainActor final class Model {
    var log: [String] = []
    static var made = 0
    init() { Model.made += 1 }
    func add(_ line: String) { log.append(line) }
    func load(done: @escaping @MainActor ([String]) -> Void) {
        DispatchQueue.global().async {
            let lines = ["a", "b"]
            DispatchQueue.main.async {
                lines.forEach(self.add)
                done(self.log)
            }
        }
    }
}

func background(_ model: Model, notify: @MainActor (String) -> Void) async -> Int {
    await model.add("from afar")
    await notify("notified")
    await MainActor.run { model.log.reverse() }
    let other = await Model()
    return await other.log.count + model.log.count + Model.made
}

let model = Model()
let lines: [String] = await withCheckedContinuation { continuation in
    model.load { continuation.resume(returning: $0) }
}
print(lines)
print(await background(model) { print($0, model.log) })
print(model.log)
var counter = 0
await Task { counter += 1 }.value
print(counter)
