class Employee {
    let name: String
    let salary: Int
    weak var boss: Manager?
    init(_ name: String, salary: Int) { self.name = name; self.salary = salary }
    deinit { print("bye \(name), boss \(boss?.name ?? "none")") }
    func cost() -> Int { salary }
    final var chain: String { if let boss = boss { return boss.chain + "/" + name }; return name }
}
class Manager: Employee {
    fileprivate var reports: [Employee] = []
    @discardableResult func hire(_ e: Employee) -> Manager { e.boss = self; reports.append(e); return self }
    override func cost() -> Int {
        var total = super.cost()
        for r in reports { total += r.cost() }
        return total
    }
}
func describe(_ object: AnyObject) {
    switch object {
    case let m as Manager where m.reports.count > 1: print("busy manager", m.name)
    case is Manager: print("manager")
    case let e as Employee: print("employee", e.chain)
    default: print("unknown")
    }
}
var ceo: Manager? = Manager("Ada", salary: 300)
let intern = Employee("Tim", salary: 10)
ceo?.hire(Manager("Bo", salary: 200).hire(intern)).hire(Employee("Cy", salary: 100))
print(ceo!.cost(), intern)
describe(ceo!); describe(ceo!.reports[0]); describe(intern as AnyObject)
ceo = nil
describe(intern)
