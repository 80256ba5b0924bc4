// `_read` and `_modify`: plain, branching, recursive, overridden and behind a protocol.
struct Failure: Error {}
func bump(_ value: inout Int) { print("bump"); value += 1 }
func fail(_ value: inout Int) throws -> Int { value = -1; throw Failure() }
func both(_ a: inout Int, _ b: inout Int) { a += 1; b += 2 }

struct Plain {
    var stored = [1]
    var items: [Int] {
        _read { print("before read"); yield stored; print("after read") }
        _modify { print("before"); defer { print("deferred") }; yield &stored; print("after") }
    }
    var first: Int? {
        get { stored.first }
        _modify { var copy = stored.first; yield &copy; stored = copy.map { [$0] } ?? [] }
    }
}
var plain = Plain()
let items = plain.items
plain.items.append(2)
plain.items = [3]
do { _ = try fail(&plain.items[0]) } catch { print("caught", plain.stored) }
plain.first? += 5
print(items, plain.stored)

struct Either {
    var left = [0], right = [0]
    var isLeft = true
    var chosen: [Int] {
        _read { if isLeft { yield left } else { yield right } }
        _modify {
            guard isLeft else {
                defer { print("right done") }
                yield &right
                return
            }
            do { yield &left; print("left done") }
        }
    }
    static var shared = 0
    static var doubled: Int {
        get { shared * 2 }
        _modify { switch shared { case 0: yield &shared; default: var copy = shared * 2; yield &copy; shared = copy / 2 } }
    }
}
var either = Either()
either.chosen.append(1)
either.isLeft = false
either.chosen[0] += 7
print(either.chosen.removeLast(), either.left, either.right)
either.chosen = [4]
do { _ = try fail(&either.chosen[0]) } catch { print("caught", either.chosen) }
Either.doubled = 3
Either.doubled += 4
print(Either.shared)

struct Tree {
    var value = 0
    var children: [Tree] = []
    subscript(path: ArraySlice<Int>) -> Int {
        get { path.isEmpty ? value : children[path.first!][path.dropFirst()] }
        _modify {
            print("at", path.count)
            if let step = path.first { yield &children[step][path.dropFirst()] } else { yield &value }
        }
    }
}
var tree = Tree(children: [Tree(), Tree(children: [Tree()])])
tree[[1, 0]] = 4
bump(&tree[[1, 0]])
var other = 0
both(&other, &tree[[0]])
print(tree[[1, 0]], tree[[0]], other)

protocol Counting { var count: Int { get set }; subscript(key: String) -> Int { get set } }
class Counter: Counting {
    var stored = 0
    var count: Int {
        get { print("get"); return stored }
        _modify { print("modify"); yield &stored }
    }
    subscript(key: String) -> Int {
        get { print("get", key); return stored }
        set { print("set", key); stored = newValue }
        _modify { print("modify", key); yield &stored }
    }
}
final class Loud: Counter {
    override var count: Int {
        get { super.count }
        _modify { print("loud"); yield &super.count }
    }
}
func generic<T: Counting>(_ value: inout T) { value.count += 1; value["g"] += 1; value["g"] = 9 }
var counter: Counter = Loud()
counter.count += 1
counter.count = 5
counter["c"] += 1
var counting: any Counting = counter
bump(&counting.count)
counting["e"] += 1
generic(&counter)
print(counter.stored)

var backing = 1
var global: Int { _read { yield backing } _modify { print("global"); yield &backing } }
global += 1
print(global)
