// The sizes of enums, existentials, functions and the library's types.
func report<T>(_: T.Type) {
    print(T.self, MemoryLayout<T>.size, MemoryLayout<T>.stride, MemoryLayout<T>.alignment, MemoryLayout<T?>.size, MemoryLayout<T??>.size)
}
class Object {}
protocol Plain {}
protocol Other {}
protocol Bound: AnyObject {}
enum Single { case only }
enum Flags { case a(Bool), b(Bool), none }
enum OnePayload { case some(Int32), none, other }
enum Numbers { case int(Int), double(Double), none }
enum Objects { case first(Object), second(Object), none }
enum Mixed { case object(Object), int(Int) }
enum Narrow { case object(Object), byte(UInt8) }
enum Wide { case object(Object), int(Int32) }
enum Texts { case first(String), second(String) }
enum TextOrInt { case text(String), int(Int), none }
enum Lists { case ints([Int]), texts([String]), table([String: Int]) }
enum JSON { case null, bool(Bool), number(Double), text(String), array([JSON]), object([String: JSON]) }
enum Padded { case first(Int8, Int), second(Bool, Int) }
enum Uneven { case long(Int, Bool), short(Int) }
enum Optionals { case first(Int?), second(Double?) }
enum OptionalObjects { case first(Object?), second(Object?) }
enum Functions { case first(() -> Void), second(() -> Int) }
enum Anys { case first(Any), second(Any) }
enum Errors { case first(Error), second(Object) }
enum Either<A, B> { case left(A), right(B) }
enum Phantom<A> { case left([A]), right(Object) }
enum Empties { case a(Void), b(Single), c }
enum Nested { case flags(Flags), more(Flags) }
indirect enum Tree { case leaf, node(Tree, Int, Tree), pair(Tree, Tree) }
enum List { case end; indirect case cell(Int, List) }
struct Weak { weak var object: Object?; var flag: Bool }
struct OnlyWeak { weak var object: Object? }
struct Unowned { unowned let object: Object }
struct Gap { var a: Int8; var b: Int16?; var c: Int8 }
struct Types { var thick: Any.Type; var plain: Plain.Type }
report(Single.self)
report(Flags.self)
report(OnePayload.self)
report(Numbers.self)
report(Objects.self)
report(Mixed.self)
report(Narrow.self)
report(Wide.self)
report(Texts.self)
report(TextOrInt.self)
report(Lists.self)
report(JSON.self)
report(Padded.self)
report(Uneven.self)
report(Optionals.self)
report(OptionalObjects.self)
report(Functions.self)
report(Anys.self)
report(Errors.self)
report(Either<Object, Object>.self)
report(Either<Int8, Int32>.self)
report(Phantom<Int>.self)
report(Empties.self)
report(Nested.self)
report(Tree.self)
report(List.self)
report(Weak.self)
report(OnlyWeak.self)
report(Unowned.self)
report(Gap.self)
report(Types.self)
report(Any.self)
report(AnyObject.self)
report(Plain.self)
report((Plain & Other).self)
report(Bound.self)
report(Error.self)
report((() -> Void).self)
report(Int.Type.self)
report(String.self)
report(Character.self)
report(Substring.self)
report([Int].self)
report(ArraySlice<Int>.self)
report([Int: Int].self)
report(Set<Int>.self)
report(AnyHashable.self)
report(Range<Int>.self)
report(ClosedRange<Int8>.self)
report(Result<Int, Error>.self)
report(ObjectIdentifier.self)
report(Void.self)
report(Never.self)
report(Bool.self)
report(Unmanaged<Object>.self)
report(Unicode.Scalar.self)
