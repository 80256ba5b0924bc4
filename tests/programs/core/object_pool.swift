final class Bullet {
    static private(set) var made = 0
    let id: Int
    var position = (x: 0.0, y: 0.0)
    init() { Bullet.made += 1; id = Bullet.made }
    deinit { print("bullet \(id) destroyed at \(position)") }
}
final class Pool {
    static let shared = Pool(limit: 2)
    private var free: [Bullet] = []
    private let limit: Int
    private init(limit: Int) { self.limit = limit; print("pool ready") }
    func take() -> Bullet { free.popLast() ?? Bullet() }
    func give(_ b: Bullet) { if free.count < limit { free.append(b) } }
}
final class Lease {
    let bullet = Pool.shared.take()
    deinit { Pool.shared.give(bullet) }
}
func volley(_ n: Int) {
    var leases: [Lease] = []
    for i in 0..<n {
        let lease = Lease()
        lease.bullet.position.x += Double(i)
        lease.bullet.position.y -= 0.5
        leases.append(lease)
    }
    print("fired", n, "made", Bullet.made)
}
print("start")
volley(1)
volley(4)
volley(3)
