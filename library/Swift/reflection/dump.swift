// `dump`: a value and all that its mirror reaches, as an indented tree.

@discardableResult
func dump<T>(_ value: T, name: String? = nil, indent: Int = 0, maxDepth: Int = .max, maxItems: Int = .max) -> T {
    var tree: _Dump = _Dump(itemsLeft: maxItems)
    tree.value(value, name, indent, maxDepth) { _write($0) }
    return value
}

@discardableResult
func dump<T, Target: TextOutputStream>(
    _ value: T, to target: inout Target, name: String? = nil, indent: Int = 0, maxDepth: Int = .max,
    maxItems: Int = .max
) -> T {
    var tree: _Dump = _Dump(itemsLeft: maxItems)
    tree.value(value, name, indent, maxDepth) { target.write($0) }
    return value
}

struct _Dump {
    var itemsLeft: Int
    /// The objects and types seen so far. Each is numbered by its position, and opened only once.
    var seen: [ObjectIdentifier: Int] = [:]

    mutating func value(_ value: Any, _ name: String?, _ indent: Int, _ depth: Int, _ write: (String) -> Void) {
        if itemsLeft <= 0 { return }
        let mirror: Mirror = Mirror(reflecting: value)
        let children: _MirrorChildren = mirror._children()
        write(start(children, indent, depth))
        if let name { write(name + ": ") }
        write(_Dump.summary(value, mirror, children.count))
        if let identity = _Dump.identity(of: value) {
            if let number = seen[identity] { return write(" #\(number)\n") }
            let number: Int = seen.count
            seen[identity] = number
            write(" #\(number)")
        }
        write("\n")
        contents(mirror, children, indent, depth, write)
    }

    /// Counts an item, and gives its indentation and bullet.
    mutating func start(_ children: _MirrorChildren, _ indent: Int, _ depth: Int) -> String {
        itemsLeft -= 1
        return String(repeating: " ", count: indent) + (children.isEmpty ? "- " : depth <= 0 ? "▹ " : "▿ ")
    }

    mutating func contents(
        _ mirror: Mirror, _ children: _MirrorChildren, _ indent: Int, _ depth: Int, _ write: (String) -> Void
    ) {
        if depth <= 0 { return }
        if itemsLeft > 0, let superclass = mirror.superclassMirror {
            let inherited: _MirrorChildren = superclass._children()
            write(start(inherited, indent + 2, depth - 1) + "super: " + _debugDescribe(superclass.subjectType) + "\n")
            contents(superclass, inherited, indent + 2, depth - 1, write)
        }
        for position in 0..<children.count {
            if itemsLeft <= 0 {
                let left: Int = children.count - position
                let what: String = (position > 0 ? " more" : "") + (left == 1 ? " child" : " children")
                return write(String(repeating: " ", count: indent + 4) + "(\(left)\(what))\n")
            }
            let child: Mirror.Child = children[position]
            value(child.value, child.label, indent + 2, depth - 1, write)
        }
    }

    static func identity(of value: Any) -> ObjectIdentifier? {
        if let type = value as? Any.Type { return ObjectIdentifier(type) }
        return type(of: value) is AnyObject.Type ? ObjectIdentifier(value as AnyObject) : nil
    }

    static func summary(_ value: Any, _ mirror: Mirror, _ count: Int) -> String {
        let plural: String = count == 1 ? "" : "s"
        let isDescribed: Bool = value is CustomDebugStringConvertible || value is CustomStringConvertible
        guard let style = mirror.displayStyle else { return _debugDescribe(value) }
        switch style {
        case .tuple: return "(\(count) element\(plural))"
        case .collection: return "\(count) element\(plural)"
        case .dictionary: return "\(count) key/value pair\(plural)"
        case .set: return "\(count) member\(plural)"
        case .struct where !isDescribed, .class where !isDescribed: return _debugDescribe(mirror.subjectType)
        case .enum where !isDescribed:
            return _debugDescribe(mirror.subjectType) + (mirror._case.isEmpty ? "" : "." + mirror._case)
        default: return _debugDescribe(value)
        }
    }
}
