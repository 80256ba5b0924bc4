// How bytes and lists travel between this module and its externs.

/// Bytes that an extern can read or give.
struct _Blob {
    let storage: _Bytes
    let count: Int
}

@_extern("blob_new") func _blobNew(_ first: inout UInt8, _ count: Int) -> _Blob

extension _Blob {
    init(_ bytes: [UInt8]) {
        var copy: [UInt8] = bytes.isEmpty ? [0] : bytes
        self = _blobNew(&copy[0], bytes.count)
    }

    var bytes: [UInt8] { return (0..<count).map { storage.byte(at: $0) } }
}

/// The strings that an extern has packed into one: each part's length, a colon and the part.
func _unpack(_ packed: String) -> [String] {
    var parts: [String] = []
    var (offset, length) = (0, 0)
    while offset < packed._length {
        let byte: UInt8 = packed._byte(at: offset)
        offset += 1
        if byte == UInt8(ascii: ":") {
            parts.append(_stringSlice(packed, offset, offset + length))
            (offset, length) = (offset + length, 0)
        } else {
            length = length * 10 + Int(byte - UInt8(ascii: "0"))
        }
    }
    return parts
}
