// Several existentials opened by one call, and receivers that reach a table by different routes.
protocol Shape { var name: String { get } }
protocol Paint { var colour: String { get } }
struct Square: Shape { let name = "square" }
class Disc: Shape, Paint {
    var name: String { "disc" }
    var colour: String { "grey" }
    deinit { print("deinit", name) }
}
final class Ring: Disc { override var name: String { "ring" } }
enum Red: Paint { case red; var colour: String { "red" } }
extension Array: Shape where Element: Shape { var name: String { map(\.name).joined(separator: "+") } }

func draw<S: Shape, P: Paint>(_ shape: S, _ paint: P) { print(paint.colour, shape.name, S.self, P.self) }
extension Shape {
    func filled(with paint: some Paint) -> String { "\(name) in \(paint.colour) \(type(of: paint))" }
}
do {
    let shapes: [any Shape] = [Square(), Ring(), [Square(), Square()]]
    let paints: [any Paint] = [Red.red, Disc()]
    for shape in shapes {
        for paint in paints {
            draw(shape, paint)
            print(shape.filled(with: paint))
        }
    }
    let both: any Sendable & Shape = Square()
    print(both.name)
}
