// Every operation that lowering implements itself. The rest of the prelude is written over these
// and over the runtime's `@_extern` functions.
//
// Arguments of builtins and externs are borrowed and results are owned, unless a comment says
// otherwise. An extern takes and returns flattened values: a `String` is its two words.

// MARK: Scalars

@_scalar("bool") struct Bool {}
@_scalar("i64") struct Int {}
@_scalar("i64") struct Int64 {}
@_scalar("i32") struct Int32 {}
@_scalar("i16") struct Int16 {}
@_scalar("i8") struct Int8 {}
@_scalar("u64") struct UInt {}
@_scalar("u64") struct UInt64 {}
@_scalar("u32") struct UInt32 {}
@_scalar("u16") struct UInt16 {}
@_scalar("u8") struct UInt8 {}
@_scalar("f64") struct Double {}
@_scalar("f32") struct Float {}

extension Bool {
    @_builtin("bool.not") static prefix func ! (operand: Bool) -> Bool
    @_builtin("eq") static func == (lhs: Bool, rhs: Bool) -> Bool
    @_builtin("ne") static func != (lhs: Bool, rhs: Bool) -> Bool
    @_builtin("and_then") static func && (lhs: Bool, rhs: @autoclosure () throws -> Bool) rethrows -> Bool
    @_builtin("or_else") static func || (lhs: Bool, rhs: @autoclosure () throws -> Bool) rethrows -> Bool
}

/// The payload of `optional`, or else `fallback`. The second form keeps the result optional.
@_builtin("coalesce") func ?? <T>(optional: T?, fallback: @autoclosure () throws -> T) rethrows -> T
@_builtin("coalesce") func ?? <T>(optional: T?, fallback: @autoclosure () throws -> T?) rethrows -> T?

// Only the scalars conform to `_BuiltinInteger` and `_BuiltinFloat`, so `Self` always gives the width
// and the signedness.
extension _BuiltinInteger {
    @_builtin("eq") static func == (lhs: Self, rhs: Self) -> Bool
    @_builtin("ne") static func != (lhs: Self, rhs: Self) -> Bool
    @_builtin("lt") static func < (lhs: Self, rhs: Self) -> Bool
    @_builtin("le") static func <= (lhs: Self, rhs: Self) -> Bool
    @_builtin("gt") static func > (lhs: Self, rhs: Self) -> Bool
    @_builtin("ge") static func >= (lhs: Self, rhs: Self) -> Bool

    /// These trap with `overflow`; the last two with `divide` when `rhs` is zero.
    @_builtin("add") static func + (lhs: Self, rhs: Self) -> Self
    @_builtin("sub") static func - (lhs: Self, rhs: Self) -> Self
    @_builtin("mul") static func * (lhs: Self, rhs: Self) -> Self
    @_builtin("div") static func / (lhs: Self, rhs: Self) -> Self
    @_builtin("rem") static func % (lhs: Self, rhs: Self) -> Self

    @_builtin("wrapping_add") static func &+ (lhs: Self, rhs: Self) -> Self
    @_builtin("wrapping_sub") static func &- (lhs: Self, rhs: Self) -> Self
    @_builtin("wrapping_mul") static func &* (lhs: Self, rhs: Self) -> Self
    @_builtin("and") static func & (lhs: Self, rhs: Self) -> Self
    @_builtin("or") static func | (lhs: Self, rhs: Self) -> Self
    @_builtin("xor") static func ^ (lhs: Self, rhs: Self) -> Self
    @_builtin("not") static prefix func ~ (operand: Self) -> Self

    /// Shifts by `amount` modulo the width. A signed type shifts right arithmetically.
    @_builtin("shl") static func &<< (lhs: Self, rhs: Self) -> Self
    @_builtin("shr") static func &>> (lhs: Self, rhs: Self) -> Self
    /// The same without overloads, which are slower to check.
    @_builtin("shl") func _shiftedLeft(_ amount: Self) -> Self
    @_builtin("shr") func _shiftedRight(_ amount: Self) -> Self

    /// A count of zeros is the width if no bit is set.
    @_builtin("int.count_ones") var _ones: Self { get }
    @_builtin("int.leading_zeros") var _leadingZeros: Self { get }
    @_builtin("int.trailing_zeros") var _trailingZeros: Self { get }
    @_builtin("int.byte_swap") var byteSwapped: Self { get }

    /// `name=` is `lhs = name(lhs, rhs)`, for the builtin of that name.
    @_builtin("add=") static func += (lhs: inout Self, rhs: Self)
    @_builtin("sub=") static func -= (lhs: inout Self, rhs: Self)
    @_builtin("mul=") static func *= (lhs: inout Self, rhs: Self)
    @_builtin("div=") static func /= (lhs: inout Self, rhs: Self)
    @_builtin("rem=") static func %= (lhs: inout Self, rhs: Self)
    @_builtin("wrapping_add=") static func &+= (lhs: inout Self, rhs: Self)
    @_builtin("wrapping_sub=") static func &-= (lhs: inout Self, rhs: Self)
    @_builtin("wrapping_mul=") static func &*= (lhs: inout Self, rhs: Self)
    @_builtin("and=") static func &= (lhs: inout Self, rhs: Self)
    @_builtin("or=") static func |= (lhs: inout Self, rhs: Self)
    @_builtin("xor=") static func ^= (lhs: inout Self, rhs: Self)

    /// Constants of the type.
    @_builtin("int.min") static var min: Self { get }
    @_builtin("int.max") static var max: Self { get }
    @_builtin("int.bit_width") static var bitWidth: Int { get }
    @_builtin("int.is_signed") static var isSigned: Bool { get }

    /// Cuts, or extends by the signedness of `T`.
    @_builtin("int.truncate") init<T: _BuiltinInteger>(truncatingIfNeeded source: T)
    /// Traps with `overflow` unless the value fits.
    @_builtin("int.convert") init<T: _BuiltinInteger>(_ source: T)
    /// Rounds toward zero. The caller has checked that the result fits.
    @_builtin("int.from_float") init(_unchecked source: Double)
}

extension _BuiltinInteger where Self: SignedInteger {
    /// Traps with `overflow` on the least value.
    @_builtin("neg") static prefix func - (operand: Self) -> Self
}

extension _BuiltinFloat {
    /// IEEE 754: only `!=` holds for a NaN, and nothing traps.
    @_builtin("eq") static func == (lhs: Self, rhs: Self) -> Bool
    @_builtin("ne") static func != (lhs: Self, rhs: Self) -> Bool
    @_builtin("lt") static func < (lhs: Self, rhs: Self) -> Bool
    @_builtin("le") static func <= (lhs: Self, rhs: Self) -> Bool
    @_builtin("gt") static func > (lhs: Self, rhs: Self) -> Bool
    @_builtin("ge") static func >= (lhs: Self, rhs: Self) -> Bool
    @_builtin("add") static func + (lhs: Self, rhs: Self) -> Self
    @_builtin("sub") static func - (lhs: Self, rhs: Self) -> Self
    @_builtin("mul") static func * (lhs: Self, rhs: Self) -> Self
    @_builtin("div") static func / (lhs: Self, rhs: Self) -> Self
    @_builtin("neg") static prefix func - (operand: Self) -> Self
    @_builtin("add=") static func += (lhs: inout Self, rhs: Self)
    @_builtin("sub=") static func -= (lhs: inout Self, rhs: Self)
    @_builtin("mul=") static func *= (lhs: inout Self, rhs: Self)
    @_builtin("div=") static func /= (lhs: inout Self, rhs: Self)

    @_builtin("float.sqrt") func squareRoot() -> Self
    @_builtin("float.abs") var magnitude: Self { get }
    @_builtin("float.floor") func _floor() -> Self
    @_builtin("float.ceil") func _ceil() -> Self
    @_builtin("float.trunc") func _trunc() -> Self

    /// The nearest value.
    @_builtin("float.from_int") init<T: _BuiltinInteger>(_ source: T)
    @_builtin("float.convert") init<T: _BuiltinFloat>(_ source: T)
}

/// The same bits as another scalar of the same width: `Double` and `UInt64`, `Float` and `UInt32`.
@_builtin("bitcast") func _bitCast<From, To>(_ value: From) -> To

// MARK: Traps

/// Ends the run. `kind` is a literal: `index`, `overflow`, `precondition`, `fatal`, `nil-unwrap`,
/// `divide` or `memory`. `message` is a literal or any string. The position reported is the one in
/// the user's program.
@_builtin("trap") func _trap(_ kind: String, _ message: String) -> Never

/// Traps if `condition` holds. Both strings are literals.
@_builtin("trap_if") func _trapIf(_ condition: Bool, _ kind: String, _ message: String)

/// Traps with `index` unless `0 <= index < count`. `count` is never negative.
@_builtin("check_index") func _checkIndex(_ index: Int, _ count: Int)

// MARK: Objects

@_builtin("identical") func === (lhs: AnyObject?, rhs: AnyObject?) -> Bool
@_builtin("not_identical") func !== (lhs: AnyObject?, rhs: AnyObject?) -> Bool

/// The address of an object, or for a metatype a number that only that type has.
@_builtin("address") func _address<T>(of value: T) -> Int

/// Whether the variable holds the only strong reference. False for nil.
@_builtin("is_unique") func isKnownUniquelyReferenced<T: AnyObject>(_ object: inout T) -> Bool
@_builtin("is_unique") func isKnownUniquelyReferenced<T: AnyObject>(_ object: inout T?) -> Bool

/// The same for a buffer. Unlike `isUnique`, it may decide more than whether to copy.
@_builtin("is_unique") func _isKnownUnique<Element>(_ buffer: inout _Buffer<Element>) -> Bool

/// Everything that `value` refers to is alive up to this point.
@_builtin("keep_alive") func _keepAlive<T>(_ value: T)

/// Unbalanced changes of the strong count, which no pass may remove or pair.
@_builtin("unmanaged_retain") func _unmanagedRetain<T: AnyObject>(_ object: T)
@_builtin("unmanaged_release") func _unmanagedRelease<T: AnyObject>(_ object: T)

// MARK: Descriptions

/// What `print` shows: `description` if the dynamic type is `CustomStringConvertible`, else
/// `debugDescription`, else the default form. An existential is opened first.
@_builtin("describe") func _describe<T>(_ value: T) -> String

/// What a value looks like inside another: `debugDescription`, else `description`, else the
/// default form with qualified names. Parts of a default form are always shown this way.
@_builtin("debug_describe") func _debugDescribe<T>(_ value: T) -> String

// MARK: Buffers

/// One counted reference to a count, a capacity and room for that many elements. When the buffer
/// dies it releases its first `count` elements, first to last. Nothing here checks an index.
@_opaque("buffer") struct _Buffer<Element> {
    /// The shared buffer of count and capacity zero. It is never unique, and never written.
    @_builtin("buffer.empty") init()
    /// A new buffer of count zero. Traps with `memory` if it is too large.
    @_builtin("buffer.allocate") init(capacity: Int)

    /// Whether an element holds no counted reference: a constant.
    @_builtin("buffer.is_trivial") static var isTrivial: Bool { get }

    /// Whether this variable holds the only reference.
    @_builtin("is_unique") mutating func isUnique() -> Bool

    @_builtin("identical") func isIdentical(to other: _Buffer<Element>) -> Bool

    /// Moves the reference out of this variable, which must get another from `moveIn`.
    @_builtin("buffer.move_out") mutating func moveOut() -> _Buffer<Element>
    @_builtin("buffer.move_in") mutating func moveIn(_ buffer: _Buffer<Element>)

    /// Fixed for the buffer's life.
    @_builtin("buffer.capacity") var capacity: Int { get }

    /// Immutable reads: the caller promises that the buffer does not change while this copy of
    /// the reference is alive. Getters and iteration use them.
    @_builtin("buffer.count") var count: Int { get }
    @_builtin("buffer.element") func element(at index: Int) -> Element

    /// Mutable reads: the only kind that a function may use on a buffer that it has allocated or
    /// checked for uniqueness, until it returns.
    @_builtin("buffer.mutable_count") var mutableCount: Int { get }
    @_builtin("buffer.mutable_element") func mutableElement(at index: Int) -> Element

    @_builtin("buffer.set_count") func setCount(_ count: Int)
    /// Stores into a slot that holds nothing.
    @_builtin("buffer.initialize") func initialize(at index: Int, to value: Element)
    /// Stores, then releases what the slot held.
    @_builtin("buffer.assign") func assign(at index: Int, to value: Element)
    /// Moves the element out without counting. The slot then holds nothing.
    @_builtin("buffer.take") func take(at index: Int) -> Element
    /// Copies the bits of `count` elements of `source`, which may be this buffer, without
    /// counting, as `memmove` does. `count` may be zero.
    @_builtin("buffer.move") func move(to index: Int, from source: _Buffer<Element>, at sourceIndex: Int, count: Int)
}

// MARK: String storage

/// One counted reference to UTF-8 bytes, or an immediate: a word with its top bit set.
@_opaque("bytes") struct _Bytes {
    /// `bits` has its top bit set.
    @_builtin("bytes.from_bits") init(immediate bits: UInt64)
    /// The word itself.
    @_builtin("bytes.bits") var bits: UInt64 { get }
    /// Whether this variable holds the only reference. False for an immediate or a literal.
    @_builtin("is_unique") mutating func isUnique() -> Bool
    /// One byte of a real object, unchecked.
    @_builtin("bytes.load") func byte(at offset: Int) -> UInt8
}

/// UTF-8 text. A string is *plain* if it is all ASCII and has no carriage return, so that each
/// byte is one character.
///
/// Up to 15 bytes are always inline: bytes 0 to 7 in `_word` and 8 to 14 in `_bytes`, little-endian,
/// unused ones zero. The top byte of `_bytes` is `0x80`, plus `0x40` if plain, plus the length.
///
/// A longer string has its length in `_word`, plus `1 << 62` if plain, and an object in `_bytes`.
struct String {
    var _word: UInt64
    var _bytes: _Bytes
}

/// One grapheme cluster. Its literal is the string literal's two words.
struct Character {
    var _text: String
}

/// Lowering builds array literals and variadic arguments from a buffer, and `for`-`in` reads it.
struct Array<Element> {
    var _buffer: _Buffer<Element>
}
