// Runs bytecode whose values are an enum of numbers, strings, lists and functions.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

enum Value {
    case number(Int)
    case text(String)
    case list(List)
    case function(Function)
    case nothing
}

final class List {
    var items: [Value] = []
}

enum Instruction {
    case constant(Int), load(Int), global(Int), add, subtract, less
    case jumpUnless(Int), call(Int), append, drop, finish
}

final class Function {
    let name: String
    let code: [Instruction]
    let constants: [Value]

    init(name: String, code: [Instruction], constants: [Value]) {
        self.name = name
        self.code = code
        self.constants = constants
    }
}

struct Frame {
    let function: Function
    var counter: Int
    let base: Int
}

enum Fault: Error { case wrongType(String) }

final class Machine {
    var stack: [Value] = []
    var frames: [Frame] = []
    var globals: [Value] = []

    func popNumber() throws -> Int {
        guard case .number(let number) = stack.removeLast() else { throw Fault.wrongType("number") }
        return number
    }

    func run(_ entry: Function) throws -> Value {
        frames.append(Frame(function: entry, counter: 0, base: 0))
        while true {
            let frame = frames[frames.count - 1]
            frames[frames.count - 1].counter += 1
            switch frame.function.code[frame.counter] {
            case .constant(let index): stack.append(frame.function.constants[index])
            case .load(let slot): stack.append(stack[frame.base + slot])
            case .global(let index): stack.append(globals[index])
            case .add: stack.append(.number(try popNumber() + popNumber()))
            case .subtract:
                let right = try popNumber()
                stack.append(.number(try popNumber() - right))
            case .less:
                let right = try popNumber()
                stack.append(.number(try popNumber() < right ? 1 : 0))
            case .jumpUnless(let target):
                if try popNumber() == 0 { frames[frames.count - 1].counter = target }
            case .call(let count):
                guard case .function(let callee) = stack.removeLast() else { throw Fault.wrongType("function") }
                frames.append(Frame(function: callee, counter: 0, base: stack.count - count))
            case .append:
                guard case .list(let list) = stack.removeLast() else { throw Fault.wrongType("list") }
                if list.items.count == 64 { list.items.removeAll(keepingCapacity: true) }
                list.items.append(stack.removeLast())
            case .drop: stack.removeLast()
            case .finish:
                let result = stack.removeLast()
                stack.removeLast(stack.count - frame.base)
                frames.removeLast()
                if frames.isEmpty { return result }
                stack.append(result)
            }
        }
    }
}

func run(_ n: Int) {
    let fibonacci = Function(name: "fibonacci", code: [
        .load(0), .constant(1), .less, .jumpUnless(9),
        .constant(2), .global(1), .append, .load(0), .finish,
        .load(0), .constant(0), .subtract, .global(0), .call(1),
        .load(0), .constant(1), .subtract, .global(0), .call(1), .add, .finish,
    ], constants: [.number(1), .number(2), .text("reached the bottom of " + String(n))])
    let machine = Machine()
    machine.globals = [.function(fibonacci), .list(List())]
    let main = Function(name: "main", code: [.constant(0), .global(0), .call(1), .finish], constants: [.number(n + 3)])
    if case .number(let result)? = try? machine.run(main) { print("result \(result)") }
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 17)
