// Traces rays through shapes that are protocol existentials and share material objects.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

struct Vector {
    var x, y, z: Double

    static func + (a: Vector, b: Vector) -> Vector { Vector(x: a.x + b.x, y: a.y + b.y, z: a.z + b.z) }
    static func - (a: Vector, b: Vector) -> Vector { Vector(x: a.x - b.x, y: a.y - b.y, z: a.z - b.z) }
    static func * (a: Vector, k: Double) -> Vector { Vector(x: a.x * k, y: a.y * k, z: a.z * k) }
    func dot(_ b: Vector) -> Double { x * b.x + y * b.y + z * b.z }
    var unit: Vector { self * (1 / dot(self).squareRoot()) }
}

final class Material {
    let shade: Double
    let shine: Double

    init(shade: Double, shine: Double) {
        self.shade = shade
        self.shine = shine
    }
}

struct Hit {
    let distance: Double
    let normal: Vector
    let material: Material
}

protocol Shape {
    func hit(from origin: Vector, along direction: Vector) -> Hit?
}

struct Sphere: Shape {
    let center: Vector
    let radius: Double
    let material: Material

    func hit(from origin: Vector, along direction: Vector) -> Hit? {
        let offset = center - origin
        let along = offset.dot(direction)
        let gap = radius * radius - (offset.dot(offset) - along * along)
        guard gap > 0, along - gap.squareRoot() > 0.001 else { return nil }
        let distance = along - gap.squareRoot()
        return Hit(distance: distance, normal: (origin + direction * distance - center).unit, material: material)
    }
}

final class Floor: Shape {
    let material = Material(shade: 0.4, shine: 0.3)

    func hit(from origin: Vector, along direction: Vector) -> Hit? {
        let distance = (-2 - origin.y) / direction.y
        return distance > 0.001 && distance < 100 ? Hit(distance: distance, normal: Vector(x: 0, y: 1, z: 0), material: material) : nil
    }
}

final class Scene {
    var shapes: [any Shape] = [Floor()]
    let light = Vector(x: 1, y: 2, z: -1).unit

    func nearest(from origin: Vector, along direction: Vector) -> Hit? {
        var best: Hit?
        for shape in shapes {
            if let hit = shape.hit(from: origin, along: direction), hit.distance < best?.distance ?? 1e9 { best = hit }
        }
        return best
    }

    func trace(from origin: Vector, along direction: Vector, bounces: Int) -> Double {
        guard let hit = nearest(from: origin, along: direction) else { return 0.1 }
        let point = origin + direction * hit.distance
        let lit = nearest(from: point, along: light) == nil ? max(0, hit.normal.dot(light)) * hit.material.shade : 0
        if bounces == 0 { return lit }
        let reflected = direction - hit.normal * (2 * direction.dot(hit.normal))
        return lit + hit.material.shine * trace(from: point, along: reflected, bounces: bounces - 1)
    }
}

func run(_ width: Int) {
    var generator = Generator(state: 29)
    let scene = Scene()
    let materials = (1...4).map { Material(shade: Double($0) / 4, shine: 0.5) }
    for index in 0..<60 {
        let center = Vector(x: Double(generator.next(below: 13) - 6), y: Double(generator.next(below: 6) - 1), z: Double(6 + generator.next(below: 9)))
        scene.shapes.append(Sphere(center: center, radius: 0.7, material: materials[index % 4]))
    }
    var brightness = 0.0
    for row in 0..<width {
        for column in 0..<width {
            let direction = Vector(x: Double(column) / Double(width) - 0.5, y: Double(row) / Double(width) - 0.49, z: 1).unit
            brightness += scene.trace(from: Vector(x: 0, y: 0, z: 0), along: direction, bounces: 3)
        }
    }
    print("brightness \(Int(brightness))")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 40)
