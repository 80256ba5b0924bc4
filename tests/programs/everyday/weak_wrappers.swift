// Multicast delegates, delegated callbacks and a cache, built on property wrappers.

import Foundation
@propertyWrapper struct WeakArray<Element> {
    private struct Box { weak var object: AnyObject? }
    private var boxes: [Box] = []
    init(wrappedValue: [Element]) { self.wrappedValue = wrappedValue }
    var wrappedValue: [Element] { get { boxes.compactMap { $0.object as? Element } } set { boxes = newValue.map { Box(object: $0 as AnyObject) } } }
    var projectedValue: Int { boxes.count }
}
@propertyWrapper struct Clamped<V: Comparable> { private var v: V; let r: ClosedRange<V>
    init(wrappedValue: V, _ r: ClosedRange<V>) { self.r = r; v = min(max(wrappedValue, r.lowerBound), r.upperBound) }
    var wrappedValue: V { get { v } set { v = min(max(newValue, r.lowerBound), r.upperBound) } } }
@propertyWrapper final class Atomic<V> { private let q = DispatchQueue(label: "a", attributes: .concurrent); private var v: V
    init(wrappedValue: V) { v = wrappedValue }
    var wrappedValue: V { get { q.sync { v } } set { q.sync(flags: .barrier) { v = newValue } } }
    var projectedValue: Atomic { self }
    func mutate<R>(_ f: (inout V) throws -> R) rethrows -> R { try q.sync(flags: .barrier) { try f(&v) } }
    deinit { print("atomic", v) } }
@propertyWrapper struct Binding<V> { let get: () -> V, set: (V) -> Void
    var wrappedValue: V { get { get() } nonmutating set { set(newValue) } }
    var projectedValue: Self { self } }
struct Delegated<In, Out> { private(set) var callback: ((In) -> Out?)?
    mutating func delegate<T: AnyObject>(to t: T, with f: @escaping (T, In) -> Out) { callback = { [weak t] in guard let t else { return nil }; return f(t, $0) } } }
func weakify<T: AnyObject, A>(_ o: T, _ m: @escaping (T) -> (A) -> Void) -> (A) -> Void { { [weak o] a in o.map(m)?(a) } }
protocol PlayerDelegate: AnyObject { func player(_ p: Player, didChange volume: Int) }
class Player {
    @WeakArray var delegates: [PlayerDelegate] = []
    @Clamped(0...10) var volume = 20 { didSet { delegates.forEach { $0.player(self, didChange: volume) } } }
    @Atomic @Clamped(0...3) var plays = 0
    var title = Delegated<Int, String>()
    deinit { print("player") }
}
struct Slider { @Binding var value: Int; var step = 1; func up() { value += step } }
final class Screen: PlayerDelegate { let n: String; init(_ n: String) { self.n = n }
    func player(_ p: Player, didChange v: Int) { print(n, v) }; func ping(_ x: Int) { print(n, "ping", x) }
    deinit { print("screen", n) } }
final class LRU<K: Hashable, V> {
    private final class Node { let key: K; var value: V; var next: Node?; weak var prev: Node?; init(_ k: K, _ v: V) { key = k; value = v } }
    private var map = [K: Node](minimumCapacity: 4), head: Node?
    private weak var tail: Node?
    var onEvict: ((_ key: K, _ value: V) -> Void)? = nil
    let capacity: Int
    init?(capacity: Int) { guard capacity > 0 else { return nil }; self.capacity = capacity }
    private func unlink(_ n: Node) { n.prev?.next = n.next; n.next?.prev = n.prev; if head === n { head = n.next }; if tail === n { tail = n.prev }; (n.prev, n.next) = (nil, nil) }
    private func front(_ n: Node) { n.next = head; head?.prev = n; head = n; tail = tail ?? n }
    subscript(k: K, orInsert make: @autoclosure () throws -> V) -> V { get throws {
        if let n = map[k] { unlink(n); front(n); return n.value }
        let n = Node(k, try make()); map[k] = n; front(n)
        if map.count > capacity, let t = tail { unlink(t); map.removeValue(forKey: t.key).map { onEvict?($0.key, $0.value) } }
        return n.value } }
}
func memoize<I: Hashable, O>(_ body: @escaping ((I) -> O, I) -> O) -> (I) -> O { var memo = [I: O](); var r: ((I) -> O)!
    r = { x in if let q = memo[x] { return q }; let v = body(r, x); memo[x] = v; return v }; return r }
let fib = memoize { (f, n: Int) in n < 2 ? n : f(n - 1) + f(n - 2) }
func demo() throws {
    let p = Player(); var a: Screen? = Screen("a"); let b = Screen("b")
    p.delegates += [a!, b, Screen("temp")]
    p.title.delegate(to: a!) { (self, i) in self.n + "\(i)" }
    let ping = weakify(a!, Screen.ping)
    Slider(value: Binding(get: { p.volume }, set: { p.volume = $0 }), step: -3).up()
    ping(1); print(p.title.callback?(1) as Any); a = nil; ping(2); print(p.title.callback?(1) as Any)
    p.volume -= 100; print(p.delegates.count, p.$delegates)
    DispatchQueue.concurrentPerform(iterations: 8) { _ in p.$plays.mutate { $0.wrappedValue += 1 } }
    @Clamped(0.0...1) var local = 4.0; local -= 0.25; print(p.plays, local, fib(50))
    guard let cache = LRU<Character, Screen>(capacity: 2) else { return }
    cache.onEvict = { k, _ in print("evict", k) }
    for c in "xyxz" { print(try cache[c, orInsert: Screen("\(c)")].n) }
    cache.onEvict = nil
    for c in "xz" { _ = try cache[c, orInsert: b] }
    withExtendedLifetime(cache) { _ = Unmanaged.passRetained(cache) }
}
try demo()
