// A payload bound as one tuple, tuples initialised part by part, and a forced `super.init`.
final class Part { let name: String; init(_ name: String) { self.name = name }; deinit { print("deinit", name) } }
enum Place { case xy(x: Int, y: Part), nowhere }
indirect enum Chain { case link(Int, Chain), end }
class Base { init?(_ size: Int) { if size < 0 { return nil } } }
final class Both: Base {
    let fixed: (Part, Part)
    var loose: (Part, (Int, Part))
    init(whole: Bool) {
        if whole { fixed = (Part("w0"), Part("w1")) } else { fixed.0 = Part("f0"); fixed.1 = Part("f1") }
        loose.1.1 = Part("l1"); loose.1.0 = 1; loose.0 = Part("l0")
        super.init(1)!
    }
}
func run() {
    if case .xy(let pair) = Place.xy(x: 1, y: Part("y")) { print(pair.x, pair.1.name) }
    switch Chain.link(2, .end) {
    case let .link(both): print(both)
    case .end: break
    }
    let pair: (Int, Part)
    pair.0 = 1
    pair.1 = Part("p")
    print(pair.0, Both(whole: false).loose.0.name, Both(whole: true).loose.1.0)
}
run()
