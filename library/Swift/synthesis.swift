// What the checker calls from the code that it writes itself.

/// The position of an enum value's case in its declaration.
@_builtin("enum.index") func _caseIndex<T>(_ value: T) -> Int

/// The `==` of the conformance, whatever other overloads there are.
func _areEqual<T: Equatable>(_ a: T, _ b: T) -> Bool { a == b }

/// The implicit conversions between collections whose elements convert.
func _convertArray<From, To>(_ source: [From], _ convert: (From) -> To) -> [To] {
    source.map(convert)
}

func _convertSet<From, To>(_ source: Set<From>, _ convert: (From) -> To) -> Set<To> {
    var result = Set<To>()
    for element in source { result.insert(convert(element)) }
    return result
}

func _convertDictionary<FromKey, FromValue, ToKey, ToValue>(
    _ source: [FromKey: FromValue], _ convertKey: (FromKey) -> ToKey, _ convertValue: (FromValue) -> ToValue
) -> [ToKey: ToValue] {
    var result = [ToKey: ToValue]()
    for (key, value) in source { result.updateValue(convertValue(value), forKey: convertKey(key)) }
    return result
}
