struct Vector { var x = 0.0, y = 0.0
    static func += (l: inout Vector, r: Vector) { l.x += r.x; l.y += r.y }
    static func * (k: Double, v: Vector) -> Vector { Vector(x: k * v.x, y: k * v.y) }
    static let gravity = Vector(y: -10), up = Vector(y: 1) }
class Texture { static weak var cached: Texture?; static func load() -> Texture { if let t = cached { return t }; let t = Texture(); cached = t; print("texture loaded"); return t }; deinit { print("texture unloaded") } }
struct Particle { var p = Vector(); var v: Vector; let texture = Texture.load(); var isAlive: Bool { p.y >= 0 } }
protocol Force { func acceleration(on p: Particle) -> Vector }
struct Gravity: Force { func acceleration(on _: Particle) -> Vector { .gravity } }
struct Drag: Force { let k: Double; func acceleration(on p: Particle) -> Vector { -k * p.v } }
struct Emitter {
    var particles: [Particle] = []; var forces: [any Force]
    mutating func emit(_ n: Int) { particles += (1...n).map { Particle(v: Double($0) * 4 * .up) } }
    mutating func step(_ dt: Double = 0.5) {
        for i in particles.indices { for f in forces { particles[i].v += dt * f.acceleration(on: particles[i]) }; particles[i].p += dt * particles[i].v }
        particles.removeAll(where: { !$0.isAlive })
    }
}
var e = Emitter(forces: [Gravity(), Drag(k: 0.25)])
for burst in [3, 1] { e.emit(burst); while !e.particles.isEmpty { e.step(); print(e.particles.map(\.p.y)) } }
