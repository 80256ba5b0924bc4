// Arrays step anywhere. The default for other collections checks its bounds.
print([1].index(after: 5), [1][...].index(0, offsetBy: -3), ContiguousArray([1]).distance(from: 4, to: 9))
let three = repeatElement("x", count: 3)
print(three.index(after: 2), three.index(3, offsetBy: -3), three.suffix(9).count)
print(three.index(after: 3))
