struct Wrapper<Base: Sequence> {
    typealias Item = Base
        .Element
    let first: Item?
}
extension Wrapper: BitwiseCopyable where Item: BitwiseCopyable {}
func size<T: BitwiseCopyable>(of value: T) -> Int { MemoryLayout<T>.size }
print(Wrapper<[Int32]>.Item.self, size(of: Int32(1)))
