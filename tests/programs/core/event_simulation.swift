import Foundation
enum Light { case red, amber, green }
struct Timing { static var cycle = 3; static var half: Int { cycle / 2 } }
class Crossing {
    var light: Light = .red
    var waiting: [Car] = []
    func tick(_ time: Int) {
        if time % Timing.cycle == 0 { light = light == .red ? .green : .red }
        if light != .red, !waiting.isEmpty { waiting.removeFirst().pass(at: time) }
    }
}
class Car {
    let arrived: Int
    var onPass: ((Car, Int) -> Void)? = nil
    init(arrived: Int) { self.arrived = arrived }
    func pass(at time: Int) { onPass?(self, time - arrived) }
    deinit { print("car from t=\(arrived) is gone") }
}
func simulate(until end: Int = 10) -> (mean: Double, worst: Int?) {
    let crossing = Crossing()
    var total = 0, passed = 0
    var worst: Int?
    for time in 1...end {
        if time % 2 == 1 || time > 8 {
            let car = Car(arrived: time)
            car.onPass = { _, wait in
                total += wait; passed += 1
                if wait > worst ?? -1 { worst = wait }
            }
            crossing.waiting.append(car)
        }
        crossing.tick(time)
    }
    assert(passed > 0)
    print(crossing.light, [Light.amber])
    return (Double(total) / Double(passed), worst)
}
print(simulate())
Timing.cycle = 5
print(simulate(until: 6), Timing.half)
