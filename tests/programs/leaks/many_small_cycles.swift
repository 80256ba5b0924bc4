// Pairs that hold each other. The argument is how many.
// sizes: 100 100000

final class Person { var apartment: Apartment? }
final class Apartment { var tenant: Person? }

func moveIn() {
    let person = Person()
    let apartment = Apartment()
    person.apartment = apartment
    apartment.tenant = person
}

let pairs = Int(CommandLine.arguments[1])!
for _ in 0..<pairs { moveIn() }
print(pairs, "moved in")
