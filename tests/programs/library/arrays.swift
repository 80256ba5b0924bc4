// Editing, slicing and searching arrays.
var numbers = [5, 3, 8]
numbers.append(1)
numbers += [9, 2]
numbers.insert(7, at: 0)
numbers.append(contentsOf: 10...11)
numbers.insert(contentsOf: [0, 0], at: 2)
print(numbers, numbers.remove(at: 1), numbers.removeFirst(), numbers.removeLast(), numbers.popLast() as Any, numbers)
numbers.removeSubrange(0..<2)
numbers.replaceSubrange(1...2, with: [4, 4, 4])
numbers[0..<1] = [6, 6]
numbers.swapAt(0, 6)
print(numbers)
numbers.removeAll { $0 == 4 }
numbers.reverse()
print(numbers, numbers.firstIndex(of: 6) as Any, numbers.lastIndex(of: 6) as Any, numbers.last { $0 > 6 } as Any)
numbers.removeFirst(1)
numbers.removeLast(1)
print(numbers, numbers == [9, 6], numbers + [1], [Int](), [[1], []], Array(repeating: "x", count: 2))

let letters = ["a", "b", "c", "d", "e"]
print(letters[1..<3], letters[3...], letters[..<2], letters[...1], letters.prefix(9), letters.suffix(2), letters.dropLast(3))
print(letters.prefix(while: { $0 < "c" }), letters.drop { $0 < "c" }, letters.prefix(upTo: 1), letters.suffix(from: 4))
var slice = letters[1...3]
slice[2] = "C"
slice.append("x")
print(slice, slice.startIndex, slice.indices, slice.removeFirst(), slice.popFirst() as Any, slice.startIndex, letters)
print([1, 0, 2, 3, 0, 0, 4].split(separator: 0), [1, 0, 0].split(separator: 0, omittingEmptySubsequences: false).count)
print(letters.indices.contains(5), letters.starts(with: ["a", "b"]), letters.reversed().first!, Array(letters.reversed()))
var mixed = [3, 8, 1, 9, 4, 7]
print(mixed.partition { $0 > 5 }, mixed)
var grid = [[Int]](repeating: [Int](repeating: 0, count: 2), count: 2)
grid[1][0] += 5
print(grid, Array(grid.joined()), Array(grid.joined(separator: [-1])), grid.flatMap { $0 })
print(letters.firstRange(of: ["c", "d"]) as Any, Array(CollectionOfOne(1)), ClosedRange(letters.indices))
