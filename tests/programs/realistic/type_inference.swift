// Infers the types of lambda terms by unification, with linked scopes and mutable type variables.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

indirect enum Term {
    case variable(Int)
    case literal(Int)
    case lambda(Int, Term)
    case apply(Term, Term)
    case pair(Term, Term)
    case bind(Int, Term, Term)
}

final class Variable {
    var solution: Kind?
}

indirect enum Kind {
    case integer
    case unknown(Variable)
    case function(Kind, Kind)
    case product(Kind, Kind)

    var resolved: Kind {
        guard case .unknown(let variable) = self, let solution = variable.solution else { return self }
        let root = solution.resolved
        variable.solution = root
        return root
    }

    func mentions(_ variable: Variable) -> Bool {
        switch resolved {
        case .integer: return false
        case .unknown(let other): return other === variable
        case .function(let a, let b), .product(let a, let b): return a.mentions(variable) || b.mentions(variable)
        }
    }

    var size: Int {
        switch resolved {
        case .integer, .unknown: return 1
        case .function(let a, let b), .product(let a, let b): return 1 + a.size + b.size
        }
    }
}

final class Scope {
    let name: Int
    let kind: Kind
    let outer: Scope?

    init(_ name: Int, _ kind: Kind, in outer: Scope?) {
        self.name = name
        self.kind = kind
        self.outer = outer
    }

    func lookUp(_ wanted: Int) -> Kind? { name == wanted ? kind : outer?.lookUp(wanted) }
}

struct Checker {
    var mismatches = 0

    mutating func unify(_ left: Kind, _ right: Kind) {
        switch (left.resolved, right.resolved) {
        case (.integer, .integer): break
        case (.unknown(let a), .unknown(let b)) where a === b: break
        case (.unknown(let variable), let other), (let other, .unknown(let variable)):
            if other.mentions(variable) { mismatches += 1 } else { variable.solution = other }
        case (.function(let a, let b), .function(let c, let d)), (.product(let a, let b), .product(let c, let d)):
            unify(a, c)
            unify(b, d)
        default: mismatches += 1
        }
    }

    mutating func infer(_ term: Term, in scope: Scope?) -> Kind {
        switch term {
        case .literal: return .integer
        case .variable(let name): return scope?.lookUp(name) ?? .unknown(Variable())
        case .lambda(let name, let body):
            let parameter = Kind.unknown(Variable())
            return .function(parameter, infer(body, in: Scope(name, parameter, in: scope)))
        case .apply(let function, let argument):
            let result = Kind.unknown(Variable())
            let callee = infer(function, in: scope)
            let given = infer(argument, in: scope)
            unify(callee, .function(given, result))
            return result
        case .pair(let first, let second): return .product(infer(first, in: scope), infer(second, in: scope))
        case .bind(let name, let value, let body): return infer(body, in: Scope(name, infer(value, in: scope), in: scope))
        }
    }
}

func randomTerm(_ depth: Int, _ generator: inout Generator) -> Term {
    switch generator.next(below: depth == 0 ? 2 : 7) + (depth == 0 ? 0 : 1) {
    case 0: return .literal(depth)
    case 1: return .variable(generator.next(below: 4))
    case 2, 3: return .lambda(generator.next(below: 4), randomTerm(depth - 1, &generator))
    case 4, 5: return .apply(randomTerm(depth - 1, &generator), randomTerm(depth - 1, &generator))
    case 6: return .pair(randomTerm(depth - 1, &generator), randomTerm(depth - 1, &generator))
    default: return .bind(generator.next(below: 4), randomTerm(depth - 1, &generator), randomTerm(depth - 1, &generator))
    }
}

func run(_ rounds: Int) {
    var generator = Generator(state: 13)
    let terms = (0..<50).map { _ in randomTerm(8, &generator) }
    var checker = Checker()
    var size = 0
    for round in 0..<rounds { size += checker.infer(terms[round % terms.count], in: nil).size }
    print("size \(size), mismatches \(checker.mismatches)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 1500)
