// A closure holds what it captures. Stored in the object that it captures, it makes a cycle.

final class Screen {
    let title: String
    var onTap: (() -> Void)?
    init(title: String) { self.title = title }
    deinit { print(title, "is gone") }

    func listenStrongly() {
        onTap = { print("tapped", self.title) }
    }

    func listenWeakly() {
        onTap = { [weak self] in print("tapped", self?.title ?? "nothing") }
    }
}

func show() {
    let leaky = Screen(title: "leaky")
    leaky.listenStrongly()
    leaky.onTap?()

    let tidy = Screen(title: "tidy")
    tidy.listenWeakly()
    tidy.onTap?()
}

show()
print("done")
