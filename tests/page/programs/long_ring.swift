// A leaked ring with more members than one picture holds.
final class Bead { var next: Bead? }

func thread() {
    let first = Bead()
    var last = first
    for _ in 0..<40 {
        let bead = Bead()
        last.next = bead
        last = bead
    }
    last.next = first
}
thread()
