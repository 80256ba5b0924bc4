// The types of lazy chains, and how often each of their closures runs.
func isEven(_ x: Int) -> Bool { print("test", x, terminator: "; "); return x % 2 == 0 }
func show(_ name: String, _ value: () -> Any) { print(name, terminator: ": "); print(value()) }
func kind<T>(_ value: T) { print(T.self) }

let evens = [1, 2, 3, 4].lazy.filter(isEven)
show("eager map") { let all: [Int] = evens.map { print("map", $0, terminator: "; "); return $0 }; return all }
show("array") { Array(evens) }
show("count") { evens.count }
show("first") { evens.first as Any }
show("last") { evens.last as Any }
show("contains") { evens.contains(2) }
show("sorted") { evens.sorted() }
show("joined") { evens.map { String($0) }.joined(separator: ",") }
show("compact") { [1, 2, 3].lazy.compactMap { isEven($0) ? $0 : nil }.first as Any }
show("prefix") { Array([2, 4, 5, 6].lazy.prefix(while: isEven)) }
show("drop") { [2, 4, 5, 6].lazy.drop(while: isEven).first as Any }
show("flat") { [1, 2].lazy.flatMap { isEven($0) ? [1] : [2, 3] }.first as Any }
let firstTwo = (1...).lazy.filter { $0 > 0 }.prefix(2)
show("after prefix") { firstTwo.map(isEven) }

kind([1].lazy.map { $0 }.map { "\($0)" })
kind([1].lazy.filter { $0 > 0 }.filter { $0 > 1 })
kind([1].lazy.reversed().map { $0 })
kind([1].lazy.dropFirst().filter { $0 > 1 })
kind([[1]].lazy.joined())
kind([1].lazy.map { $0 }.lazy)
func doubled(_ values: [Int]) -> LazyMapCollection<[Int], Int> { values.lazy.map { $0 * 2 } }
print(doubled([1, 2, 3])[1], doubled([1, 2, 3]).indices, doubled([1, 2, 3]).randomElement() != nil)
