// Trains a small network by reverse-mode differentiation over a graph of values and closures.
// sizes: 20 800
// subset: full

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

final class Value {
    var data: Double
    var gradient = 0.0
    var isVisited = false
    let inputs: [Value]
    var propagate: ((Double) -> Void)?

    init(_ data: Double, inputs: [Value] = [], propagate: ((Double) -> Void)? = nil) {
        self.data = data
        self.inputs = inputs
        self.propagate = propagate
    }

    static func + (a: Value, b: Value) -> Value {
        Value(a.data + b.data, inputs: [a, b]) { gradient in
            a.gradient += gradient
            b.gradient += gradient
        }
    }

    static func * (a: Value, b: Value) -> Value {
        Value(a.data * b.data, inputs: [a, b]) { gradient in
            a.gradient += b.data * gradient
            b.gradient += a.data * gradient
        }
    }

    func rectified() -> Value {
        Value(max(data, data / 10), inputs: [self]) { self.gradient += self.data > 0 ? $0 : $0 / 10 }
    }

    func backward() {
        var order: [Value] = []
        func visit(_ value: Value) {
            if value.isVisited || value.inputs.isEmpty { return }
            value.isVisited = true
            value.inputs.forEach(visit)
            order.append(value)
        }
        visit(self)
        gradient = 1
        for value in order.reversed() { value.propagate?(value.gradient) }
    }
}

struct Neuron {
    let weights: [Value]
    let bias = Value(0)

    func fire(_ inputs: [Value]) -> Value { zip(weights, inputs).reduce(bias) { $0 + $1.0 * $1.1 }.rectified() }
}

func run(_ epochs: Int) {
    var generator = Generator(state: 41)
    func random() -> Double { Double(generator.next(below: 2000) - 1000) / 2000 }
    let layers = [(3, 8), (8, 8), (8, 1)].map { inputs, count in
        (0..<count).map { _ in Neuron(weights: (0..<inputs).map { _ in Value(random()) }) }
    }
    let parameters = layers.flatMap { $0 }.flatMap { $0.weights + [$0.bias] }
    let samples = (0..<16).map { _ in [random(), random(), random()] }
    var total = 0.0
    for _ in 0..<epochs {
        total = 0
        for sample in samples {
            let output = layers.reduce(sample.map { Value($0) }) { inputs, layer in layer.map { $0.fire(inputs) } }[0]
            let error = output + Value(-abs(sample[0] + sample[1] * sample[2]))
            let loss = error * error
            loss.backward()
            total += loss.data
            for parameter in parameters {
                parameter.data -= 0.05 * parameter.gradient
                parameter.gradient = 0
            }
        }
    }
    print("loss \(Int(total * 1e9))")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 20)
