public func ** (base: Int, exponent: Int) -> Int { (0..<exponent).reduce(1) { product, _ in product * base } }

public func origin() -> String { "Core" }
package func packageWide() -> String { "package" }
func hidden() -> String { "internal" }

public let (first, second) = (announce("first"), announce("second"))
public var counter = 0 { didSet { print("counter is", counter) } }

public func announce(_ name: String) -> String {
    print("initialising", name)
    return name
}

public func place(file: String = #fileID, line: Int = #line) -> String { "\(file):\(line)" }

public struct Size { public init() {} }

open class Base {
    public init() {}
    open func name() -> String { "base" }
    func secret() -> String { "Core's secret" }
    public func reveal() -> String { secret() }
    deinit { print("deinit", name()) }
}

extension Int {
    public var label: String { "Core \(self)" }
}
