// One class with a strong, a weak and an unowned field. Each has instructions of its own:
// see `arclight dump --stage naive --function describe`.

final class Part {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print(name, "is gone") }
}

final class Machine {
    let engine: Part        // strong_retain
    weak var driver: Part?  // load_weak
    unowned let road: Part  // strong_retain_unowned

    init(engine: Part, driver: Part, road: Part) {
        self.engine = engine
        self.driver = driver
        self.road = road
    }

    func describe() {
        print(engine.name, driver?.name ?? "nobody", road.name)
    }
}

func main() {
    let road = Part("road")
    var driver: Part? = Part("driver")
    let machine = Machine(engine: Part("engine"), driver: driver!, road: road)
    machine.describe()
    driver = nil
    machine.describe()
}

main()
