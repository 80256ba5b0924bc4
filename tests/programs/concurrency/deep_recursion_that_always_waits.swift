// Resuming a task takes no longer when it is deep in a recursion.
final class Node {
    let next: Node?
    init(_ next: Node?) { self.next = next }
    func length() async -> Int {
        await Task.yield()
        return await (next?.length() ?? 0) + 1
    }
}

func sum(to n: Int, label: String) async throws -> (Int, String) {
    guard n > 0 else { return (0, label) }
    await Task.yield()
    let (rest, text) = try await sum(to: n - 1, label: label)
    await Task.yield()
    return (rest + n, text)
}

var list = Node(nil)
for _ in 1..<3000 { list = Node(list) }
print(await list.length(), try await sum(to: 30_000, label: "a label that is too long to be inline"))
