func roman(_ number: Int) -> String {
    precondition(number > 0, "no zero in Rome")
    let table = [(1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]
    var rest = number, text = ""
    for (value, symbol) in table { while rest >= value { text += symbol; rest -= value } }
    return text
}
func fizz(_ n: Int) -> String {
    switch (n % 3, n % 5) {
    case (0, 0): return "FizzBuzz"
    case (0, _): return "Fizz"
    case (_, 0): return "Buzz"
    default: return String(n)
    }
}
func grade(_ score: Int) -> String {
    var text = ""
    switch score {
    case ..<0: fatalError("negative")
    case 90...: text += "great "; fallthrough
    case 60..<90: text += "pass"
    case let s where s % 2 == 0: text = "even fail"
    default: text = "fail"
    }
    return text
}
for input in ["1994", "x", "-3", "42", ""] {
    guard let n = Int(input), n > 0 else { print("skip \"\(input)\"\t\(input.isEmpty)"); continue }
    print(roman(n), roman(n).count, fizz(n), grade(n % 100))
}
for i in stride(from: 15, to: 8, by: -1) { print(fizz(i), terminator: i == 9 ? "\n" : ", ") }
print("abc" < "abd", "Z" >= "a", "café".count, CommandLine.arguments.count)
