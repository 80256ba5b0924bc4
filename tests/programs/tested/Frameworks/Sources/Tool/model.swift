enum Problem: Error, Equatable { case odd(Int), negative }

func half(of number: Int) -> Int? { number % 2 == 0 ? number / 2 : nil }

@discardableResult func exactHalf(of number: Int) throws -> Int {
    guard let half = half(of: number) else { throw Problem.odd(number) }
    return half
}

final class Node {
    var next: Node?
}
