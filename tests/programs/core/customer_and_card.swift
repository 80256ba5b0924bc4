class Customer {
    let name: String
    var card: Card?
    init(name: String) { self.name = name }
    deinit { print("\(name) leaves") }
}
class Card {
    let number: Int
    unowned let holder: Customer
    init(number: Int, holder: Customer) { self.number = number; self.holder = holder }
    deinit { print("card #\(number) cut up") }
}
class Country {
    let name: String
    var capital: City!
    init(name: String, capitalName: String) {
        self.name = name
        self.capital = City(name: capitalName, country: self)
    }
    deinit { print("country", name) }
}
class City {
    let name: String
    unowned let country: Country
    init(name: String, country: Country) { self.name = name; self.country = country }
    deinit { print("city", name) }
}
var john: Customer?
john = Customer(name: "John")
john!.card = Card(number: 1234_5678, holder: john!)
print(john?.card?.holder.name ?? "nobody")
john?.card = Card(number: 42, holder: john!)
john = nil
var country = Country(name: "Canada", capitalName: "Ottawa")
print("\(country.capital.name) is in \(country.capital.country.name)")
country = Country(name: "Peru", capitalName: "Lima")
