// A notification centre holds an observer's block until its token is removed.
import Foundation

let themeChanged = Notification.Name("themeChanged")

final class Panel {
    let name: String
    var token: NSObjectProtocol?

    init(_ name: String) { self.name = name }

    deinit {
        print("deinit", name)
        if let token { NotificationCenter.default.removeObserver(token) }
    }

    // The block holds `self`, so the `deinit` that would remove it never runs.
    func observe() {
        token = NotificationCenter.default.addObserver(forName: themeChanged, object: nil, queue: nil) { _ in
            print(self.name, "repaints")
        }
    }

    // The fix: hold `self` weakly.
    func observeWeakly() {
        token = NotificationCenter.default.addObserver(forName: themeChanged, object: nil, queue: nil) { [weak self] _ in
            if let self { print(name, "repaints") }
        }
    }
}

Panel("sidebar").observe()
Panel("toolbar").observeWeakly()
NotificationCenter.default.post(name: themeChanged, object: nil)
