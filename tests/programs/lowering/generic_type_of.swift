// `type(of:)` looks inside an existential only where the code says that it is one.
protocol Pet: AnyObject {}
class Dog: Pet {}
final class Puppy: Dog {}
enum Failure: Error { case lost }

func show<T>(_ value: T) { print(type(of: value), type(of: value as Any), type(of: value) == T.self) }
show(Puppy() as Pet)
show(Puppy() as Dog)
show(Puppy() as AnyObject)
show(Failure.lost as Error)
show(1 as Any)

func showObject<T: AnyObject>(_ value: T) { print(type(of: value)) }
showObject(Puppy() as AnyObject)

struct Box<Content> {
    let content: Content
    var label: String { "\(type(of: content))" }
}
print(Box<Pet>(content: Puppy()).label, type(of: Box<Pet>(content: Puppy()).content))
