// Two objects that hold each other strongly never die: neither deinit runs.

final class Person {
    var apartment: Apartment?
    deinit { print("the person is gone") }
}

final class Apartment {
    var tenant: Person?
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
