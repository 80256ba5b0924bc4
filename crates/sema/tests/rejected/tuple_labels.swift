// Same-type requirements that would hold but for a tuple's labels, where no conversion helps.
let table = [1: 2]
var labelled: [(a: Int, b: Int)] = [(1, 2)]
var plain = [(1, 2)]
func take<S: Sequence>(_ pairs: S) where S.Element == (Int, Int) {}
func change<S: Sequence>(_ pairs: inout S) where S.Element == (Int, Int) {}
extension Array where Element == (Int, Int) { func sum() {} }
struct Holder<S: Sequence> where S.Element == (Int, Int) {}

take(table)
take(labelled[...])
change(&labelled)
labelled.sum()
labelled.append(contentsOf: zip([1], [2]))
plain += table
_ = Dictionary(uniqueKeysWithValues: [1].enumerated())
let boxed: any Sequence<(Int, Int)> = labelled[...]
let holder: Holder<[(a: Int, b: Int)]>? = nil
func forward<S: Sequence>(_ pairs: S) where S.Element == (a: Int, b: Int) { take(pairs) }
struct Mixed: Sequence {
    typealias Element = (Int, Int)
    func makeIterator() -> IndexingIterator<[(a: Int, b: Int)]> { fatalError() }
}
