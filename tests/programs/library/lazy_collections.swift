// How often the closures of a lazy collection run.

func say(_ x: Any) { print(x, terminator: " ") }
let evens = [1, 2, 3, 4, 5, 6].lazy.filter { say("f\($0)"); return $0 % 2 == 0 }
let tens = evens.map { (n: Int) -> Int in say("m\(n)"); return n * 10 }
print(evens.first as Any); print(evens.last as Any); print(evens.count); print(evens.isEmpty)
print(Array(evens)); print(Array(evens.prefix(2))); print(Array(evens.dropFirst())); print(Array(evens.reversed()))
print(tens.first as Any); print(tens.last as Any); print(tens.count); print(Array(tens)); print(Array(tens.prefix(1)))
print(tens.reduce(0, +)); print(tens.contains(40)); print(tens.first { $0 > 20 } as Any); print(tens.sorted()); print(tens.max() as Any)
print(Array(tens.suffix(1))); print(evens.firstIndex(of: 4) as Any); print(Set(tens).count)
for x in tens.prefix(2) { say(x) }
print(tens.map(String.init).joined(separator: ","))
print(Array((1...).lazy.filter { $0 % 3 == 0 }.map { $0 * $0 }.prefix(2)))
print(Array("a1b2".lazy.compactMap { $0.wholeNumberValue }.dropFirst()), Array(["k": 1].lazy.filter { $0.value > 0 }.map(\.key)))
print("abc".indices.suffix(2).count, Array([1, 2, 3].lazy.map { $0 * 2 }.dropLast()), Array([1, 2, 3].lazy.suffix(1)))
