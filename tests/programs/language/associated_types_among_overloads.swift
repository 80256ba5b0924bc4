// Among overloads, the associated type is the one that suits every requirement and its own bounds.
protocol Sink {
    associatedtype Input
    func take(_ input: Input)
    var last: Input { get }
}

struct Log: Sink {
    func take(_ input: Int) {}
    func take(_ input: String) {}
    var last: String { "" }
}

protocol Scaling {
    associatedtype Factor: BinaryFloatingPoint
    func scale(by factor: Factor)
}

struct Shape: Scaling {
    func scale(by factor: Int) {}
    func scale(by factor: Double) {}
}

print(Log.Input.self, Shape.Factor.self)

// A case that is unavailable needs no arm.
enum Mode {
    @available(*, unavailable) case legacy
    case modern
}

switch Mode.modern {
case .modern: print("modern")
}

infix operator <|: FunctionArrowPrecedence
func <| (function: (Int) -> Int, value: Int) -> Int { function(value) }
print(abs <| abs <| true ? -2 : 3)
