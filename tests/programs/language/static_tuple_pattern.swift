// The names of one static pattern are initialised together, on the first use of any.
func announce(_ name: String) -> String {
    print("initialising", name)
    return name
}

enum Names {
    static let (first, (second, _)) = (announce("first"), (announce("second"), announce("ignored")))
    static let (quotient, remainder) = 7.quotientAndRemainder(dividingBy: 2)
    static var (x, y) = (1, 2)
}

print("start")
print(Names.second, Names.first, Names.quotient, Names.remainder)
Names.x += Names.y
print(Names.x)
