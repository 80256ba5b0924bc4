// An unowned reference keeps a dead object's memory, so that reading it traps instead of reading garbage.
// `arclight run --checked` also shows where the object was made, and where it died.

final class Owner {
    let name = "Ada"
    deinit { print("the owner is gone") }
}

final class Pet {
    unowned let owner: Owner
    init(owner: Owner) { self.owner = owner }
}

func adopt() -> Pet {
    let owner = Owner()
    return Pet(owner: owner)
}

let pet = adopt()
print(pet.owner.name)
