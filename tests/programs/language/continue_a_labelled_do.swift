// `continue` starts a labelled `do` again, after its locals have died. An unlabelled jump passes through it.
final class Attempt {
    let number: Int
    init(_ number: Int) { self.number = number }
    deinit { print("end of", number) }
}

func settle() -> Int {
    var count = 0
    retry: do {
        let attempt = Attempt(count)
        count += 1
        for _ in 0..<2 where attempt.number < 2 { continue retry }
        return count
    }
}

print(settle())
for round in 0..<3 {
    var isFirst = true
    again: do {
        if round == 1 { continue }
        if isFirst {
            isFirst = false
            continue again
        }
    }
    print("round", round)
}
