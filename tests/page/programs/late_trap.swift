// It traps after more steps than the page records.
final class Cell { var next: Cell? }

var cell = Cell()
for _ in 0..<1500 { cell = Cell() }
print(cell.next!)
