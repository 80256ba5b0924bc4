// Appending to an array that an enum still holds copies all of it, every time.
enum Feed { case idle, loaded([Int]) }

final class Pager {
    var feed = Feed.loaded([])

    func add(_ id: Int) {
        if case .loaded(var ids) = feed {
            ids.append(id)
            feed = .loaded(ids)
        }
    }
}

let pager = Pager()
for id in 0..<2000 { pager.add(id) }
if case .loaded(let ids) = pager.feed { print(ids.count, "loaded") }
