// Any value can become an `AnyObject`, and be cast back.
protocol Shape {}
struct Square: Shape { var side: Int }
final class Circle: Shape { deinit { print("deinit") } }
func isSame<T>(_ a: T, _ b: T) -> Bool { a as AnyObject === b as AnyObject }

func run() {
    let circle = Circle(), square = Square(side: 2)
    print(isSame(circle, circle), isSame(square, square), isSame(1, 1))
    let shapes: [Shape] = [circle, square]
    for shape in shapes {
        let object = shape as AnyObject
        print(object === circle, object === shape as AnyObject, object is Square, object is Shape, object is Circle)
        print((object as? Square)?.side ?? 0, (object as Any) as? Square as Any)
    }
    let optional: Circle? = circle
    print(isSame(optional, optional), optional as AnyObject === circle, (square as AnyObject) as! Square)
    weak var gone = square as AnyObject
    print(gone == nil)
    print(square as AnyObject, type(of: square as AnyObject))
    print((square as Any) is AnyObject, type(of: square as Any) is AnyClass)
}
run()
