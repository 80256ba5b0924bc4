// A weak reference does not keep its object alive, so it breaks the cycle.
// Use it when the other object may die first: the reference then reads as nil.

final class Person {
    var apartment: Apartment?
    deinit { print("the person is gone") }
}

final class Apartment {
    weak var tenant: Person?
    deinit { print("the apartment is gone") }
}

func moveIn() {
    let person = Person()
    let apartment = Apartment()
    person.apartment = apartment
    apartment.tenant = person
}

moveIn()
print("done")
