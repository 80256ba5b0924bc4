// Tuples and collections are cast element by element.
class Animal { deinit { print("deinit") } }
final class Dog: Animal {}
func cast<T, U>(_ value: T, to: U.Type) -> U? { value as? U }

func run() {
    let pair: Any = (1, "one")
    print(pair as? (Int, String) as Any, pair as? (Any, Any) as Any, pair is (String, Int), pair is (Int, String, Int))
    print(pair as? (number: Int, name: String) as Any, pair as? (Int?, CustomStringConvertible) as Any)
    let labelled: Any = (x: 1 as Any, y: 2.5 as Any)
    print(labelled as? (Int, Double) as Any, labelled is (a: Int, b: Double), labelled is (x: Int, y: Int))
    let pets: (Animal, [Any]) = (Dog(), [1, 2])
    print(cast(pets, to: (Dog, [Int]).self)?.1 as Any, cast(pets, to: (Dog, [String]).self) == nil)
    if case let (number, name) as (Int, String) = pair { print(number, name) }
    let numbers: Any = Set([1])
    print(numbers as? Set<AnyHashable> != nil, numbers is Set<String>)
    let key: AnyHashable = 3
    print(key as? Int as Any, key is String, (key as Any) as? Int as Any, (4 as Any) as? AnyHashable as Any)
}
run()
