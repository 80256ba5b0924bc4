print("start")
let greeting = "hello"
print(greet(), limit, limit)
print(Point(x: 1) == Point(x: 3), [Point(x: 2)], Point(x: 2).twice, #fileID)
