// What lowering tells about the parts of a value. Printing uses the same description of them.

/// Is shown the parts of a value, each with its own static type.
protocol _FieldVisitor {
    mutating func visit<Field>(_ label: String, _ value: Field)
}

/// Visits the elements of a tuple, the stored properties that `T` itself declares, or the payload of a case under the
/// case's name. An element without a label is called `.0`. Library types hide the properties that start with `_`.
@_builtin("reflect.fields") func _visitFields<T, Visitor: _FieldVisitor>(of value: T, with visitor: inout Visitor)

/// `struct`, `class`, `enum` or `tuple`. It is empty for anything else, and for the library's structs.
@_builtin("reflect.kind") func _kind<T>(of value: T) -> String

/// Empty unless the value is an enum.
@_builtin("reflect.case_name") func _caseName<T>(of value: T) -> String

/// `_defaultMirror` of the content, with its dynamic type.
@_builtin("reflect.content") func _contentMirror(of value: Any) -> Mirror

/// `_defaultMirror` of the value as the superclass of `T`, if there is one.
@_builtin("reflect.superclass") func _superclassMirror<T>(of value: T) -> Mirror?
