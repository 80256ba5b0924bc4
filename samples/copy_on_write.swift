// Arrays share their storage until one of them is written to. `arclight explain` shows the line that copies.

func main() {
    var scores = [3, 1, 2]
    var history: [[Int]] = []
    for round in 0..<3 {
        history.append(scores)  // shares the storage
        scores[round] += 10     // so this copies it
        scores[round] += 1      // and this does not
    }
    print(history, scores)
}

main()
