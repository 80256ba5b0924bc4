// The sizes that swiftc gives types.

enum MemoryLayout<T> {
    @_builtin("reflect.size") static var size: Int { get }
    @_builtin("reflect.alignment") static var alignment: Int { get }

    /// Where each stored part of a struct or tuple is.
    @_builtin("reflect.offsets") static var _offsets: [Int] { get }

    static var stride: Int { return Swift.max(1, (size + alignment - 1) & -alignment) }

    static func size(ofValue value: T) -> Int { return size }
    static func stride(ofValue value: T) -> Int { return stride }
    static func alignment(ofValue value: T) -> Int { return alignment }

    static func offset(of path: PartialKeyPath<T>) -> Int? {
        var sum = 0
        for link in path._links {
            guard let offset = link.offset() else { return nil }
            sum += offset
        }
        return sum
    }
}
