// `Mirror`: the parts of any value, by name.

protocol CustomReflectable {
    var customMirror: Mirror { get }
}

protocol MirrorPath {}
extension Int: MirrorPath {}
extension String: MirrorPath {}

struct Mirror: CustomStringConvertible {
    typealias Child = (label: String?, value: Any)
    typealias Children = AnyCollection<Child>

    enum DisplayStyle {
        case `struct`, `class`, `enum`, tuple, optional, collection, dictionary, set
    }

    enum AncestorRepresentation {
        case generated
        case customized(() -> Mirror)
        case suppressed
    }

    let subjectType: Any.Type
    let displayStyle: DisplayStyle?
    /// These keep the subject alive, and read an object's properties only when asked.
    let _children: () -> _MirrorChildren
    let _superclass: () -> Mirror?
    let _case: String

    var children: Children { return AnyCollection<Child>(_children()) }
    var superclassMirror: Mirror? { return _superclass() }
    var description: String { return "Mirror for \(subjectType)" }
}

/// Each child is read when it is asked for, so it shows what its property holds then.
struct _MirrorChildren: RandomAccessCollection {
    let endIndex: Int
    let child: (Int) -> Mirror.Child

    var startIndex: Int { return 0 }
    subscript(position: Int) -> Mirror.Child { return child(position) }
}

extension _MirrorChildren {
    init<C: Collection>(_ elements: C, _ asChild: @escaping (C.Element) -> Mirror.Child) {
        let positions: [C.Index] = Array(elements.indices)
        self.init(endIndex: positions.count) { asChild(elements[positions[$0]]) }
    }
}

extension Mirror {
    init(reflecting subject: Any) {
        if let custom = subject as? CustomReflectable {
            self = custom.customMirror
        } else {
            self = _contentMirror(of: subject)
        }
    }

    init<Subject, C: Collection>(
        _ subject: Subject, children: C, displayStyle: DisplayStyle? = nil,
        ancestorRepresentation: AncestorRepresentation = .generated
    ) where C.Element == Child {
        self.init(_of: subject, displayStyle, ancestorRepresentation) { _MirrorChildren(children) { $0 } }
    }

    init<Subject, C: Collection>(
        _ subject: Subject, unlabeledChildren: C, displayStyle: DisplayStyle? = nil,
        ancestorRepresentation: AncestorRepresentation = .generated
    ) {
        self.init(_of: subject, displayStyle, ancestorRepresentation) {
            _MirrorChildren(unlabeledChildren) { (label: nil, value: $0) }
        }
    }

    init<Subject>(
        _ subject: Subject, children: KeyValuePairs<String, Any>, displayStyle: DisplayStyle? = nil,
        ancestorRepresentation: AncestorRepresentation = .generated
    ) {
        self.init(_of: subject, displayStyle, ancestorRepresentation) {
            _MirrorChildren(children) { (label: $0.key, value: $0.value) }
        }
    }

    init<Subject>(
        _of subject: Subject, _ style: DisplayStyle?, _ ancestors: AncestorRepresentation,
        _ children: @escaping () -> _MirrorChildren
    ) {
        subjectType = Subject.self
        displayStyle = style
        _children = children
        _case = _caseName(of: subject)
        switch ancestors {
        case .generated: _superclass = { _superclassMirror(of: subject) }
        case .customized(let make): _superclass = { make() }
        case .suppressed: _superclass = { nil }
        }
    }

    func descendant(_ first: MirrorPath, _ rest: MirrorPath...) -> Any? {
        var found: Any? = _child(at: first)
        for step in rest {
            guard let parent = found else { return nil }
            found = Mirror(reflecting: parent)._child(at: step)
        }
        return found
    }

    func _child(at step: MirrorPath) -> Any? {
        var position: Int = 0
        for child in _children() {
            if let label = step as? String, child.label == label { return .some(child.value) }
            if let wanted = step as? Int, wanted == position { return .some(child.value) }
            position += 1
        }
        return nil
    }
}

/// Counts a value's fields, and keeps the one at the position `wanted`.
struct _ChildFinder: _FieldVisitor {
    let wanted: Int?
    var count: Int = 0
    var found: Mirror.Child?

    init<T>(in subject: T, wanted: Int?) {
        self.wanted = wanted
        _visitFields(of: subject, with: &self)
    }

    mutating func visit<Field>(_ label: String, _ value: Field) {
        if count == wanted { found = (label: label, value: value) }
        count += 1
    }
}

func _defaultMirror<T>(_ subject: T) -> Mirror {
    return Mirror(_of: subject, _displayStyle(ofKind: _kind(of: subject)), .generated) {
        _MirrorChildren(endIndex: _ChildFinder(in: subject, wanted: nil).count) {
            _ChildFinder(in: subject, wanted: $0).found!
        }
    }
}

func _displayStyle(ofKind kind: String) -> Mirror.DisplayStyle? {
    switch kind {
    case "struct": return Mirror.DisplayStyle.struct
    case "class": return Mirror.DisplayStyle.class
    case "enum": return Mirror.DisplayStyle.enum
    case "tuple": return Mirror.DisplayStyle.tuple
    default: return nil
    }
}

/// What `print` shows for a value that has a mirror of its own, but no description.
func _describeByMirror<T: CustomReflectable>(_ value: T, _ isDebug: Bool) -> String {
    let mirror: Mirror = value.customMirror
    let name: String = isDebug ? _debugDescribe(mirror.subjectType) : _describe(mirror.subjectType)
    guard let style = mirror.displayStyle else { return _debugDescribe(mirror.subjectType) }
    var parts: [String] = []
    for child in mirror._children() {
        let label: String = child.label ?? "."
        parts.append((label.hasPrefix(".") ? "" : label + ": ") + _debugDescribe(child.value))
    }
    switch style {
    case .struct: return name + "(" + parts.joined(separator: ", ") + ")"
    case .tuple: return "(" + parts.joined(separator: ", ") + ")"
    case .optional: return mirror._children().isEmpty ? "nil" : _debugDescribe(mirror._children()[0].value)
    case .enum where !mirror._case.isEmpty: return isDebug ? name + "." + mirror._case : mirror._case
    case .enum: return name
    default: return _debugDescribe(mirror.subjectType)
    }
}
