// Moves particles, rebuilds a quadtree of them for each frame, and asks it for neighbours.
// sizes: 10 300
// subset: full

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

struct Vector {
    var x: Double
    var y: Double
}

struct Box {
    let centre: Vector
    let half: Double

    func contains(_ point: Vector) -> Bool { abs(point.x - centre.x) <= half && abs(point.y - centre.y) <= half }

    func meets(_ other: Box) -> Bool {
        abs(other.centre.x - centre.x) <= half + other.half && abs(other.centre.y - centre.y) <= half + other.half
    }
}

final class Particle {
    var position: Vector
    var velocity: Vector
    var contacts = 0

    init(position: Vector, velocity: Vector) {
        self.position = position
        self.velocity = velocity
    }

    func advance() {
        position.x += velocity.x
        position.y += velocity.y
        if abs(position.x) > 490 { velocity.x = -velocity.x }
        if abs(position.y) > 490 { velocity.y = -velocity.y }
    }
}

final class Quadtree {
    let bounds: Box
    private var particles: [Particle] = []
    private var quadrants: [Quadtree] = []

    init(_ bounds: Box) { self.bounds = bounds }

    @discardableResult
    func insert(_ particle: Particle) -> Bool {
        guard bounds.contains(particle.position) else { return false }
        if particles.count < 4 {
            particles.append(particle)
            return true
        }
        if quadrants.isEmpty {
            let half = bounds.half / 2
            for (dx, dy) in [(-half, -half), (half, -half), (-half, half), (half, half)] {
                quadrants.append(Quadtree(Box(centre: Vector(x: bounds.centre.x + dx, y: bounds.centre.y + dy), half: half)))
            }
        }
        return quadrants.contains { $0.insert(particle) }
    }

    func visit(within area: Box, _ body: (Particle) -> Void) {
        guard bounds.meets(area) else { return }
        for particle in particles where area.contains(particle.position) { body(particle) }
        for quadrant in quadrants { quadrant.visit(within: area, body) }
    }
}

func run(_ frames: Int) {
    var generator = Generator(state: 29)
    func random(_ range: Int) -> Double { Double(generator.next(below: 200 * range) - 100 * range) / 100 }
    let particles = (0..<1000).map { _ in
        Particle(position: Vector(x: random(480), y: random(480)), velocity: Vector(x: random(4), y: random(4)))
    }
    for _ in 0..<frames {
        let tree = Quadtree(Box(centre: Vector(x: 0, y: 0), half: 512))
        for particle in particles {
            particle.advance()
            tree.insert(particle)
        }
        for particle in particles {
            tree.visit(within: Box(centre: particle.position, half: 15)) { if $0 !== particle { $0.contacts += 1 } }
        }
    }
    print("contacts \(particles.reduce(0) { $0 + $1.contacts }), most \(particles.map(\.contacts).max()!)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 10)
