// `debugPrint` writes as it goes, and a mirror reads a child when that is asked for.
struct Loud: CustomDebugStringConvertible {
    let n: Int
    var debugDescription: String {
        print("<asked \(n)>", terminator: "")
        return "Loud\(n)"
    }
}
struct Pair { var a = Loud(n: 1), b = Loud(n: 2) }
debugPrint("x", Pair(), [Loud(n: 3)], (Loud(n: 4), "y"), separator: " | ")

class Guest { deinit { print("guest leaves") } }
class Room {
    var number = 1
    var name = "old"
    var guest: Guest? = Guest()
}
let room = Room()
let children = Mirror(reflecting: room).children
room.number = 2
room.guest = nil
for child in children {
    print(child.label!, child.value)
    room.name = "new"
}
let squares = (1...3).lazy.map { (n: Int) -> Int in print("computes", n); return n * n }
print(Mirror(room, unlabeledChildren: squares).children.dropFirst().first!.value)
