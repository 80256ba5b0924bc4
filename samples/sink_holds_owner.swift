// A cancellable holds its sink's closure. If the closure captures the cancellable's owner, that is a cycle.
import Combine

final class Search {
    let name: String
    @Published var query = "tea"
    var cancellables: Set<AnyCancellable> = []

    init(_ name: String) { self.name = name }

    deinit { print("deinit", name) }

    func find(_ text: String) { print(name, "finds", text) }

    // `self` holds the cancellable, which holds the closure, which holds `self`.
    func watch() {
        $query.sink { self.find($0) }.store(in: &cancellables)
    }

    // The fix: hold `self` weakly.
    func watchWeakly() {
        $query.sink { [weak self] in self?.find($0) }.store(in: &cancellables)
    }
}

Search("shop").watch()
Search("library").watchWeakly()
