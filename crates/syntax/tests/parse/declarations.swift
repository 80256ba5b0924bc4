import struct Foundation.Data

protocol Store<Item>: class, Sendable where Item: Equatable {
    associatedtype Item: Hashable = Int
    var count: Int { get set }
    subscript(index: Int) -> Item { get }
    init?(items: Item...)
    mutating func take() throws -> Item?
}

@available(macOS 10.15, *) @propertyWrapper
struct Clamped<Value: Comparable> {
    private(set) var low, high: Value
    var set = Set<Int>()
    var size: Int { set.count }
    var wrappedValue: Value {
        @inline(__always) mutating get { low }
        nonmutating set(value) { print("}\(value) { \("}")") /* } */ }
    }
}

open class Node: @unchecked Sendable {
    weak var parent: Node?
    unowned(unsafe) let root: Node
    lazy var name: String = { "node" }()
    var depth = start { willSet { } didSet(old) { print(old) } }
    @Clamped(low: 0, high: 9) var level = 3
    class var shared: Node! { nil }
    final class Inner {}
    class override func make() -> Self { fatalError() }
    required convenience init(then: @escaping @Sendable () -> Void = { }) { self.init() }
    deinit {}
}

indirect enum Tree<T> { case leaf, node(left: Tree, _ value: T, right: Tree<Array<T>>? = nil) }
enum Level: Int { case low = -1, `default` }
extension Array: Store where Element == Int, Element.Magnitude: Hashable & Sendable {}
typealias Handler<T> = (_ value: inout T) throws -> [String: (T, flag: Bool)]

func run<T>(_ body: @autoclosure () throws -> T, with value: consuming some Store) rethrows -> T.Type {
    for case let (a?, _) in pairs where a > 0 { continue }
    repeat { defer { } } while false
    do { try body() } catch let error as Failure where error.isFatal { } catch Failure.a, Failure.b { } catch { }
    switch prefix {
    case .a, .b: fallthrough
    case .c: prefix
    case 1 where flag: return T.self
    @unknown default: break
    }
}

var total: Int { 1 }
let (first, second): (Int, Int) = (1, 2)
