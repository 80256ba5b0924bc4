// A task holds what it captures until it ends. One that listens to a stream never ends by itself, so its owner stays.
@MainActor final class Inbox {
    let name: String
    var unread = 0
    var listener: Task<Void, Never>?

    init(_ name: String) { self.name = name }

    deinit {
        print("deinit", name)
        listener?.cancel()
    }

    // The task holds `self`, so the `deinit` that would cancel it never runs.
    func listen(to mail: AsyncStream<String>) {
        listener = Task {
            for await _ in mail { unread += 1 }
        }
    }

    // The fix: hold `self` weakly, and only between the waits.
    func listenWeakly(to mail: AsyncStream<String>) {
        listener = Task { [weak self] in
            for await _ in mail { self?.unread += 1 }
        }
    }
}

@MainActor func open(_ name: String, weakly: Bool) async {
    let (mail, post) = AsyncStream.makeStream(of: String.self)
    let inbox = Inbox(name)
    if weakly { inbox.listenWeakly(to: mail) } else { inbox.listen(to: mail) }
    post.yield("hello")
    while inbox.unread == 0 { await Task.yield() }
    print("closing", name)
}

await open("work", weakly: false)
await open("home", weakly: true)
