// Each worker churns objects of its own, which keep plain counts, while all of them count one shared table.
import Dispatch

final class Rate {
    let factor: Int
    init(_ factor: Int) { self.factor = factor }
    deinit { print("rate", factor, "gone") }
}

final class Step {
    let rate: Rate
    var next: Step?
    weak var previous: Step?
    unowned let route: Route
    init(_ rate: Rate, _ route: Route) {
        self.rate = rate
        self.route = route
    }
}

final class Route {
    var steps: [Step] = []

    func extend(_ rate: Rate) {
        let step = Step(rate, self)
        step.previous = steps.last
        steps.last?.next = step
        steps.append(step)
    }

    var cost: Int {
        var total = 0, cursor = steps.last
        while let step = cursor {
            total += step.rate.factor * step.route.steps.count
            cursor = step.previous
        }
        return total
    }
}

func survey() {
    let rates = [Rate(2), Rate(3), Rate(5)], queue = DispatchQueue(label: "totals")
    var totals = [Int](repeating: 0, count: 6)
    DispatchQueue.concurrentPerform(iterations: totals.count) { worker in
        var sum = 0
        for round in 0..<2000 {
            let route = Route()
            for index in 0..<(round + worker) % 7 { route.extend(rates[index % 3]) }
            sum += route.cost
        }
        queue.sync { totals[worker] = sum }
    }
    print(totals)
}

survey()
print("end")
