// Key paths. The compiler makes one for each link of a literal, and joins them.

/// What tells a link from others, and where it lies in its root.
class _KeyPathLink {
    let name: String
    let indices: [AnyHashable]

    init(_ name: String, _ indices: [AnyHashable]) {
        self.name = name
        self.indices = indices
    }

    func offset() -> Int? { return name.isEmpty ? 0 : nil }
}

final class _StoredKeyPathLink<Root>: _KeyPathLink {
    private let part: Int

    init(_ name: String, part: Int) {
        self.part = part
        super.init(name, [])
    }

    override func offset() -> Int? { return MemoryLayout<Root>._offsets[part] }
}

class AnyKeyPath: Hashable, CustomDebugStringConvertible {
    let _links: [_KeyPathLink]

    init(_links: [_KeyPathLink]) { self._links = _links }

    class var rootType: Any.Type { return Never.self }
    class var valueType: Any.Type { return Never.self }

    func _read(any root: Any) -> Any? { return nil }

    private var name: String { return _links.map { $0.name }.joined() }
    private var indices: [AnyHashable] { return _links.flatMap { $0.indices } }

    final var debugDescription: String { return "\\\(type(of: self).rootType)\(name.isEmpty ? ".self" : name)" }

    static func == (a: AnyKeyPath, b: AnyKeyPath) -> Bool {
        return a === b || (type(of: a) == type(of: b) && a.name == b.name && a.indices == b.indices)
    }

    final func hash(into hasher: inout Hasher) {
        hasher.combine(name)
        hasher.combine(indices)
    }
}

class PartialKeyPath<Root>: AnyKeyPath {
    override class var rootType: Any.Type { return Root.self }

    func _read(from root: Root) -> Any { return root }

    override func _read(any root: Any) -> Any? {
        guard let root = root as? Root else { return nil }
        return .some(_read(from: root))
    }
}

/// A value that has been taken out to be changed, and what puts it back.
struct _OpenKeyPath<Root, Value> {
    var value: Value
    let close: (inout Root, Value) -> Void
}

struct _KeyPathWriter<Root, Value> {
    let set: (inout Root, Value) -> Void
    let open: (inout Root) -> _OpenKeyPath<Root, Value>
    /// It writes to something that the root refers to, and leaves the root as it is.
    let isReference: Bool
}

class KeyPath<Root, Value>: PartialKeyPath<Root> {
    let _get: (Root) -> Value
    let _writer: _KeyPathWriter<Root, Value>?

    init(_links: [_KeyPathLink], get: @escaping (Root) -> Value, writer: _KeyPathWriter<Root, Value>?) {
        _get = get
        _writer = writer
        super.init(_links: _links)
    }

    override class var valueType: Any.Type { return Value.self }

    override func _read(from root: Root) -> Any { return _get(root) }

    final func appending<Next>(path: KeyPath<Value, Next>) -> KeyPath<Root, Next> { return _joinKeyPaths(self, path) }

    func appending<Next>(path: ReferenceWritableKeyPath<Value, Next>) -> ReferenceWritableKeyPath<Root, Next> {
        return _joinKeyPaths(self, path) as! ReferenceWritableKeyPath<Root, Next>
    }
}

class WritableKeyPath<Root, Value>: KeyPath<Root, Value> {
    func appending<Next>(path: WritableKeyPath<Value, Next>) -> WritableKeyPath<Root, Next> {
        return _joinKeyPaths(self, path) as! WritableKeyPath<Root, Next>
    }

    override func appending<Next>(path: ReferenceWritableKeyPath<Value, Next>) -> ReferenceWritableKeyPath<Root, Next> {
        return _joinKeyPaths(self, path) as! ReferenceWritableKeyPath<Root, Next>
    }
}

final class ReferenceWritableKeyPath<Root, Value>: WritableKeyPath<Root, Value> {
    override func appending<Next>(path: WritableKeyPath<Value, Next>) -> ReferenceWritableKeyPath<Root, Next> {
        return _joinKeyPaths(self, path) as! ReferenceWritableKeyPath<Root, Next>
    }
}

private func _makeKeyPath<Root, Value>(
    _ links: [_KeyPathLink], _ get: @escaping (Root) -> Value, _ writer: _KeyPathWriter<Root, Value>?
) -> KeyPath<Root, Value> {
    guard let writer else { return KeyPath(_links: links, get: get, writer: nil) }
    if writer.isReference { return ReferenceWritableKeyPath<Root, Value>(_links: links, get: get, writer: writer) }
    return WritableKeyPath<Root, Value>(_links: links, get: get, writer: writer)
}

private func _link<Root>(in root: Root.Type, _ name: String, _ indices: [AnyHashable], _ part: Int) -> _KeyPathLink {
    return part < 0 ? _KeyPathLink(name, indices) : _StoredKeyPathLink<Root>(name, part: part)
}

/// `part` is the position of the link among the stored parts of a struct or tuple, or else -1.
func _readOnlyKeyPath<Root, Value>(
    _ name: String, _ indices: [AnyHashable], _ part: Int, _ get: @escaping (Root) -> Value
) -> KeyPath<Root, Value> {
    return KeyPath(_links: [_link(in: Root.self, name, indices, part)], get: get, writer: nil)
}

/// `take` may leave nothing in the root, until `putBack` puts a value there.
func _writableKeyPath<Root, Value>(
    _ name: String, _ indices: [AnyHashable], _ part: Int, _ get: @escaping (Root) -> Value,
    _ set: @escaping (inout Root, Value) -> Void, _ take: @escaping (inout Root) -> Value,
    _ putBack: @escaping (inout Root, Value) -> Void, _ isReference: Bool
) -> KeyPath<Root, Value> {
    let open = { (root: inout Root) in _OpenKeyPath(value: take(&root), close: putBack) }
    let writer = _KeyPathWriter(set: set, open: open, isReference: isReference)
    return _makeKeyPath([_link(in: Root.self, name, indices, part)], get, writer)
}

func _joinKeyPaths<Root, Middle, Value>(_ a: KeyPath<Root, Middle>, _ b: KeyPath<Middle, Value>) -> KeyPath<Root, Value> {
    let (first, second) = (a._get, b._get)
    var writer: _KeyPathWriter<Root, Value>?
    if let inner = b._writer, inner.isReference {
        writer = _joinWriters({ _OpenKeyPath(value: first($0)) { _, _ in } }, inner, isReference: true)
    } else if let inner = b._writer, let outer = a._writer {
        writer = _joinWriters(outer.open, inner, isReference: outer.isReference)
    }
    return _makeKeyPath(a._links + b._links, { second(first($0)) }, writer)
}

private func _joinWriters<Root, Middle, Value>(
    _ open: @escaping (inout Root) -> _OpenKeyPath<Root, Middle>, _ inner: _KeyPathWriter<Middle, Value>,
    isReference: Bool
) -> _KeyPathWriter<Root, Value> {
    let set = { (root: inout Root, value: Value) in
        var outer = open(&root)
        inner.set(&outer.value, value)
        outer.close(&root, outer.value)
    }
    let both = { (root: inout Root) -> _OpenKeyPath<Root, Value> in
        var outer = open(&root)
        let opened = inner.open(&outer.value)
        let close = opened.close
        return _OpenKeyPath(value: opened.value) { root, value in
            close(&outer.value, value)
            outer.close(&root, outer.value)
        }
    }
    return _KeyPathWriter(set: set, open: both, isReference: isReference)
}

/// Every type has these subscripts.
protocol _KeyPathRoot {}

extension _KeyPathRoot {
    @_disfavoredOverload subscript(keyPath path: AnyKeyPath) -> Any? { return path._read(any: self) }
    @_disfavoredOverload subscript(keyPath path: PartialKeyPath<Self>) -> Any { return path._read(from: self) }

    subscript<Value>(keyPath path: KeyPath<Self, Value>) -> Value { return path._get(self) }

    subscript<Value>(keyPath path: WritableKeyPath<Self, Value>) -> Value {
        get { return path._get(self) }
        set { path._writer!.set(&self, newValue) }
        _modify {
            var opened = path._writer!.open(&self)
            defer { opened.close(&self, opened.value) }
            yield &opened.value
        }
    }

    subscript<Value>(keyPath path: ReferenceWritableKeyPath<Self, Value>) -> Value {
        get { return path._get(self) }
        nonmutating set {
            var root = self
            path._writer!.set(&root, newValue)
        }
        nonmutating _modify {
            var root = self
            var opened = path._writer!.open(&root)
            defer { opened.close(&root, opened.value) }
            yield &opened.value
        }
    }
}
