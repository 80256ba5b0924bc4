// What lowering implements for unsafe pointers.
//
// Behind a typed pointer a value lies as it does in an array here, which is not always how swiftc would lay it out.
// So whatever goes between typed and raw memory asks for `_requireSwiftLayout`.

/// An address that is never zero, so that an optional pointer is one word.
@_scalar("pointer") struct _Address {}

@_builtin("pointer.stride") func _storedStride<T>(of type: T.Type) -> Int
@_builtin("pointer.alignment") func _storedAlignment<T>(of type: T.Type) -> Int

/// Refuses the program unless the bytes of a `T` are those that swiftc would give it.
@_builtin("pointer.require_swift_layout") func _requireSwiftLayout<T>(of type: T.Type)

/// Stores into memory that holds nothing, and moves a value out of memory.
@_builtin("pointer.initialize") func _initialize<T>(_ address: _Address, to value: T)
@_builtin("pointer.take") func _take<T>(_ address: _Address) -> T

/// Copies the bits of `count` values without counting, as `memmove` does.
@_builtin("pointer.move") func _move<T>(to target: _Address, from source: _Address, count: Int, of type: T.Type)

/// Where a variable is. The caller asks again when it is done with the answer, which tells the optimiser so.
@_builtin("pointer.to") func _location<T>(of variable: inout T) -> _Address

/// Keeps the optimiser from freeing objects like those in `value` early, since their addresses may be held as numbers.
@_builtin("pointer.observe") func _observeLifetime<T>(_ value: T)

extension _Buffer {
    /// Where an element is. The caller asks again as for `_location`.
    @_builtin("buffer.pointer") func location(of index: Int) -> _Address
    /// As `move(to:from:at:count:)`, from memory behind a pointer.
    @_builtin("buffer.move_from_pointer") func move(to index: Int, from source: _Address, count: Int)
}

/// Memory that a program allocates is an array of these. The two words before its first byte hold its size, and a
/// reference to the array itself, so that it lives until it is deallocated and counts as a leak if it never is.
struct _AllocatedWord {
    let bits: Int
}

func _allocate(bytes: Int, alignment: Int) -> _Address {
    _trapIf(bytes < 0, "precondition", "Cannot allocate a negative number of bytes")
    let boundary: Int = max(alignment, 16)
    let storage: _Buffer<_AllocatedWord> = _Buffer<_AllocatedWord>(capacity: bytes / 8 + boundary / 8 + 3)
    let start: Int = (_bitCast(storage.location(of: 2)) as Int &+ boundary &- 1) & -boundary
    _initialize(_bitCast(start &- 16), to: bytes)
    _initialize(_bitCast(start &- 8), to: storage)
    return _bitCast(start)
}

func _allocatedSize(_ start: UnsafeRawPointer) -> Int { return start.load(fromByteOffset: -16, as: Int.self) }

func _deallocate(_ start: Int) {
    let storage: _Buffer<_AllocatedWord> = _take(_bitCast(start &- 8))
    _keepAlive(storage)
}
