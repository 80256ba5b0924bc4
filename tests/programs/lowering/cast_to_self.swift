// A cast to `Self` tests for the class of `self`, and not for the class that declares the method.
class Shape {
    required init() {}
    func resembles(_ other: Shape) -> Bool { other is Self }
    func twin(_ other: Any) -> Self? { other as? Self }
    func twins(_ others: [Shape]) -> Int { others.filter { $0 is Self }.count }
    func insist(_ other: Shape) -> Self { other as! Self }
    static func admits(_ other: Shape?) -> Bool { other is Self }
}
class Square: Shape {}
final class Tile: Square {}
print(Square().resembles(Shape()), Square().resembles(Tile()), Shape().resembles(Square()))
print(Square().twin(Shape()) == nil, Square().twin(Square()) == nil, Square().twin(1) == nil)
print(Square().twins([Shape(), Square(), Tile()]), Square.admits(Shape()), Square.admits(Tile()), Shape.admits(nil))
print(Square().insist(Tile()))
print(Square().insist(Shape()))
