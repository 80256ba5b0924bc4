// Declarations that swiftc refuses, though they could run.
protocol Delegate: AnyObject { func notify() }
private struct Secret {}
func reveal(_ secrets: [Secret]) {}
class Outer { private class Node {}; var head = Node() }
public struct Open { public var outer: Outer? }
class Shy: Delegate { private func notify() {} }
class Twice: Delegate { func notify() {} }
extension Twice: Delegate {}
struct Weak<T: AnyObject> { weak var value: T? }
var delegates: [Weak<Delegate>] = []
func later(_ work: @escaping (() -> Void)?) {}
func bump(_ count: inout Int = 0) {}
func unused<T>(_ count: Int) {}
func opaque() -> some Delegate { 1 }
func capture(_ outer: Outer) -> () -> Void { { [weak outer, outer] in print(1) } }
func concrete(_ outer: any Outer) {}
protocol Defaulted { func run(times: Int = 1) }
class Failing: Outer { override init?() { return nil } }
class Throwing: Outer { override init() throws {} }
