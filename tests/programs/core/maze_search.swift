struct Point { var x: Int; var y: Int }
let maze = [
    [0, 0, 1, 0, 0],
    [1, 0, 1, 0, 1],
    [0, 0, 0, 0, 0],
    [0, 1, 1, 1, 0],
]
final class Step {
    let at: Point
    let from: Step?
    init(_ at: Point, from: Step? = nil) { self.at = at; self.from = from }
    var length: Int { (from?.length ?? -1) + 1 }
}
func solve(to goal: Point) -> Step? {
    var seen = maze
    var frontier = [Step(Point(x: 0, y: 0))]
    seen[0][0] = 1
    let moves: [(dx: Int, dy: Int)] = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    search: while !frontier.isEmpty {
        let step = frontier.removeFirst()
        if (step.at.x, step.at.y) == (goal.x, goal.y) { return step }
        for move in moves {
            let p = Point(x: step.at.x + move.dx, y: step.at.y + move.dy)
            guard p.y >= 0, p.y < maze.count, p.x >= 0, p.x < maze[0].count else { continue }
            if seen[p.y][p.x] != 0 { continue }
            seen[p.y][p.x] = 1
            frontier.append(Step(p, from: step))
            if frontier.count > 100 { break search }
        }
    }
    return nil
}
var step = solve(to: Point(x: 4, y: 0))
print(step?.length as Any, solve(to: Point(x: 2, y: 0)) as Any)
var path: [Point] = []
while step != nil { path.insert(step!.at, at: 0); step = step!.from }
print(path.first!, path.last as Any, path.count)
