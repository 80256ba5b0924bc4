import Shapes
import Units
import struct Units.Size

final class Derived: Base {
    override func name() -> String { "derived" }
    func secret() -> String { "App's secret" }
}

extension Int {
    var label: String { "App \(self)" }
}

private func helper() -> String { "App.swift" }
private struct Local { let name = "App.swift" }

@main
struct App {
    static func main() throws {
        print(2 * 2 ** 3 ** 2, origin(), Core.origin(), Shapes.origin(), packageWide(), mode)
        print(Core.first, first)
        counter += 2
        print(place(), #file, 7.label, helper(), Local().name, fromOtherFile())
        print([Box(Shape.square)], String(reflecting: Size.self), String(reflecting: Core.Size.self))
        print(Shape.allCases.map(\.rawValue), Shape(rawValue: "circle") == .circle)
        let object = Derived()
        print(object.reveal(), object.secret(), Swift.max(1, 2))
        #if (LOUD && SWIFT_PACKAGE && DEBUG && canImport(Core) && !canImport(UIKit) &&
            hasFeature(ConciseMagicFile) && compiler(>=6) && swift(<6))
        print("all conditions hold")
        #endif
        #sourceLocation(file: "grammar.y", line: 40)
        print(#filePath, #line, place())
        #sourceLocation()
        print(#line)
    }
}
