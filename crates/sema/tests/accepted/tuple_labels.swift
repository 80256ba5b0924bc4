// An argument meets a same-type requirement on a tuple by a conversion, or by the overload or literal type that fits.
var table = [1: 2]
var labelled: [(a: Int, b: Int)] = [(1, 2)]
var plain = [(1, 2)]
let numbers = [1, 2]
func pair(_ number: Int) -> (key: Int, value: Int) { (number, number) }
func both<S: Sequence, T: Sequence>(_ first: S, _ second: T) where S.Element == T.Element {}
extension Array where Element == (Int, Int) { func sum() {} }

_ = Dictionary(uniqueKeysWithValues: labelled)
_ = Dictionary(uniqueKeysWithValues: table.map { $0 })
_ = Dictionary(uniqueKeysWithValues: table.filter { $0.key > 0 })
_ = Dictionary(uniqueKeysWithValues: table.sorted { $0.key < $1.key })
_ = Dictionary(uniqueKeysWithValues: table.lazy.map { (key: $0.key, value: $0.value) })
_ = Dictionary(uniqueKeysWithValues: numbers.map { (key: $0, value: 1) }.prefix(2))
_ = Dictionary(uniqueKeysWithValues: numbers.lazy.map(pair))
_ = Dictionary(uniqueKeysWithValues: numbers.enumerated().reversed())
_ = Dictionary(uniqueKeysWithValues: Array(labelled.prefix(1)))
table.merge(labelled, uniquingKeysWith: +)
labelled += plain
labelled += numbers.lazy.map { ($0, $0) }
labelled.replaceSubrange(0..<1, with: plain)
labelled = Array(zip(numbers, numbers))
plain = Array(numbers.enumerated())
plain = [labelled, labelled].reduce(plain, +)
both(labelled, plain[...])
labelled.map { $0 }.sum()
