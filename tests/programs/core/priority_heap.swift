final class Job {
    let name: String, priority: Int
    init(_ name: String, _ priority: Int) { self.name = name; self.priority = priority }
    deinit { print("done with \(name)") }
}
struct Heap {
    private var items: [Job] = []
    let before: (Job, Job) -> Bool
    init(before: @escaping (Job, Job) -> Bool) { self.before = before }
    mutating func push(_ job: Job) {
        items.append(job)
        var i = items.count - 1
        while i > 0 && before(items[i], items[(i - 1) / 2]) {
            items.swapAt(i, (i - 1) / 2)
            i = (i - 1) / 2
        }
    }
    mutating func pop() -> Job? {
        if items.isEmpty { return nil }
        items.swapAt(0, items.count - 1)
        let top = items.removeLast()
        var i = 0
        while true {
            var best = i
            for child in [2 * i + 1, 2 * i + 2] where child < items.count && before(items[child], items[best]) { best = child }
            if best == i { break }
            items.swapAt(i, best)
            i = best
        }
        return top
    }
}
var heap = Heap { $0.priority > $1.priority }
for (name, p) in [("wash", 2), ("cook", 9), ("nap", 1), ("shop", 5), ("call", 7)] { heap.push(Job(name, p)) }
while let job = heap.pop(), job.priority > 2 { print("run", job.name) }
print("stopped")
