import Foundation
class Employee: NSObject, Comparable {
    let name: String
    var pay: Double { 0 }
    init(name: String) { self.name = name }
    static func < (l: Employee, r: Employee) -> Bool { l.pay < r.pay }
    override var description: String { "\(name):\(pay)" }
    override func isEqual(_ object: Any?) -> Bool { (object as? Employee)?.name == name }
    override var hash: Int { name.hashValue }
}
class Salaried: Employee { var annual = 60_000.0; override var pay: Double { annual / 12 } }
class Hourly: Employee {
    var hours: [Int] = []; let rate: Double
    init(name: String, rate: Double) { self.rate = rate; super.init(name: name) }
    override convenience init(name: String) { self.init(name: name, rate: 20) }
    override var pay: Double { hours.map { Double(min($0, 40)) + Double(max($0 - 40, 0)) * 1.5 }.reduce(0, +) * rate }
}
let h = Hourly(name: "Hal"); h.hours = [40, 45]
let staff = [Salaried(name: "Sue"), h, Employee(name: "Ian")]
print(staff.sorted(), staff.max()!.name, type(of: staff))
print(staff.contains(Employee(name: "Sue")), Set(staff + [Hourly(name: "Ian")]).count, staff.firstIndex(of: h)!, staff.filter { type(of: $0) == Employee.self })
