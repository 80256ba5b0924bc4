let past = Int.max + 1 // error: '9223372036854775807 + 1' overflows 'Int'
let byte: UInt8 = 200 + 100 // error: '200 + 100' overflows 'UInt8'
let below: UInt = 0 - 1 // error: overflows 'UInt'
let quotient = Int.min / -1 // error: overflows 'Int'
let remainder = 5 % 0 // error: division by zero
let wrapped = Int.max &+ 1
let global = Int.max
print(global + 1, 1.0 / 0)

func locals(_ given: Int) {
    let limit = Int.max, zero = 0
    print(limit * 2) // error: overflows 'Int'
    print(given / zero) // error: division by zero
    var count = Int.max
    count += 1 // error: overflows 'Int'
    if given > 0 { print(given % (1 - 1)) } // error: division by zero
}

func changed(_ given: Int) {
    var divisor = 0
    divisor += given
    print(given / divisor)
    var steps = 0
    for _ in 0..<given {
        if steps > 0 { print(given / steps) }
        steps += 1
    }
}

func neverRun(_ given: Int) {
    let zero = 0
    if zero != 0 { print(given / zero) }
    if false { print(Int.max + 1) }
}
