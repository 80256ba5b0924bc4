// An override's parameters may be supertypes of the inherited ones.
class Animal { var name: String { "animal" } }
class Dog: Animal { override var name: String { "dog" } }

class Keeper<Tag> {
    init(setUp: ((Keeper) -> Void)? = nil) { setUp?(self) }
    func feed(_ dog: Dog) { print("feeds", dog.name) }
    func count(_ number: Int) { print(number) }
    func visit(_ body: (Keeper) -> Void) { body(self) }
}

final class Vet<Tag>: Keeper<Tag> {
    let title = "vet"
    override init(setUp: ((Vet) -> Void)? = nil) { super.init(setUp: { setUp?($0 as! Vet) }) }
    override func feed(_ animal: Animal) { print("treats", animal.name) }
    override func count(_ number: Int?) { print(number as Any) }
    override func visit(_ body: (Vet) -> Void) { body(self) }
}

let vet = Vet<Int> { print($0.title) }
for keeper in [Keeper<Int>(), vet] {
    keeper.feed(Dog())
    keeper.count(3)
    keeper.visit { print(type(of: $0)) }
}
vet.feed(Animal())
vet.count(nil)
