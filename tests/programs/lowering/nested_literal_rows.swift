// One row of a nested literal names the type, and the others leave it out.
enum Cell { case wall, floor, door(Int) }

let maze = [[Cell.wall, .floor], [.door(1), .wall], []]
let sparse = [[], [Cell.wall], [.floor, nil]]
let storeys = [[[Cell.wall]], [[.floor], []]]
let rooms = ["hall": [Cell.floor], "vault": [.door(2)]]
let costs = [1: ["a": Cell.wall], 2: ["b": .floor]]
let named = [(name: "north", cells: [Cell.wall]), (name: "south", cells: [.floor])]
let angles = [[1.5], [.pi]]
print(maze, sparse, storeys, rooms["vault"]!, costs[2]!, named, angles, separator: "\n")
for row in [[Cell.wall, .floor], [.floor]] { print(row) }

func describe<T>(_ first: T, _ second: T) { print(first, second) }
describe([Cell.wall], [.floor])
describe(["a": Cell.wall], ["b": .floor])
print((maze.isEmpty ? [Cell.wall] : nil) ?? [.floor])
