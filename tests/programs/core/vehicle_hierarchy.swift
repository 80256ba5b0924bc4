class Part {
    let name: String
    init(_ name: String) { self.name = name; print("make", name) }
    deinit { print("scrap", name) }
}
class Vehicle {
    var frame = Part("frame")
    var speed = 0.0
    var summary: String { "moving at \(speed)" }
    func honk() { print("...") }
    deinit { print("vehicle gone"); honk() }
}
class Car: Vehicle {
    let engine: Part
    var gear = 1
    init(engine: String) {
        self.engine = Part(engine)
        super.init()
        speed = 25
    }
    override var summary: String { super.summary + " in gear \(gear)" }
    override func honk() { print("beep") }
    deinit { print("car gone") }
}
final class Taxi: Car {
    var meter = Part("meter")
    override func honk() { super.honk(); print("taxi!") }
}
var garage: [Vehicle] = [Vehicle(), Car(engine: "V6"), Taxi(engine: "hybrid")]
for v in garage {
    if let car = v as? Car { car.gear += 2 }
    print(v.summary, v is Taxi)
}
(garage[2] as! Taxi).meter = Part("new meter")
garage.remove(at: 1)
garage.removeAll()
