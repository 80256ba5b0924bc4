enum Op {
    case push(Int), add, sub, mul, dup, swap, over, pop
    case jumpIfZero(target: Int), jump(Int)
    case say(String)
}
struct VM {
    var stack: [Int] = []
    var pc = 0
    mutating func binary(_ f: (Int, Int) -> Int) {
        let b = stack.removeLast(), a = stack.removeLast()
        stack.append(f(a, b))
    }
    mutating func run(_ code: [Op]) {
        while pc < code.count {
            let op = code[pc]
            pc += 1
            switch op {
            case .push(let n): stack.append(n)
            case .add: binary(+)
            case .sub: binary(-)
            case .mul: binary { $0 * $1 }
            case .dup: stack.append(stack.last!)
            case .swap: stack.swapAt(stack.count - 1, stack.count - 2)
            case .over: stack.append(stack[stack.count - 2])
            case .pop: _ = stack.popLast()
            case .jumpIfZero(let t): if stack.popLast() == 0 { pc = t }
            case let .jump(t): pc = t
            case .say(let text): print(text, stack)
            }
        }
    }
}
let code: [Op] = [.push(1), .push(6), .dup, .jumpIfZero(target: 11), .swap, .over, .mul, .swap, .push(1), .sub, .jump(2), .pop, .say("6! =")]
var vm = VM()
vm.run(code)
print(vm, code[3], code[2], code.last!)
