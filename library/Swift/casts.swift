// The run-time casts that convert or unwrap a value, which lowering calls for `as?` and `as!`.

func _castElements<A, B>(_ source: [A]) -> [B]? {
    var result: [B] = Array<B>(_capacity: source.count)
    for element in source {
        guard let converted = element as? B else { return nil }
        result.append(converted)
    }
    return result
}

func _castEntries<K: Hashable, V, L: Hashable, W>(_ source: [K: V]) -> [L: W]? {
    var result: [L: W] = Dictionary<L, W>()
    for entry in source._entries {
        guard let key = entry.key as? L, let value = entry.value as? W else { return nil }
        result._set(key, value)
    }
    return result
}

func _castMembers<A: Hashable, B: Hashable>(_ source: Set<A>) -> Set<B>? {
    guard let members: [B] = _castElements(Array<A>(source)) else { return nil }
    return Set<B>(members)
}

/// For a cast to `Self`. The checker opens the metatype, so that `T` is the class of `self`.
func _castToDynamicType<T, Class>(_: T.Type, _ object: Class?) -> Class? {
    guard let instance = object, instance is T else { return nil }
    return instance
}

func _castHashable<T>(_ source: AnyHashable) -> T? { return source.base as? T }
func _castToHashable<T: Hashable>(_ source: T) -> AnyHashable? { return AnyHashable(source) }

/// The object that stands for a value as an `AnyObject`.
final class __SwiftValue: CustomStringConvertible {
    let _value: Any

    init(_ value: Any) { _value = value }

    /// Printing looks through the box for a description of the value's own.
    var description: String {
        let isDescribed: Bool = _value is CustomStringConvertible || _value is CustomDebugStringConvertible
        return isDescribed ? _describe(_value) : "Swift.__SwiftValue"
    }
}

func _boxAsObject(_ value: Any) -> AnyObject { return __SwiftValue(value) }
func _castBoxed<T>(_ source: __SwiftValue) -> T? { return source._value as? T }

// MARK: Bridging

/// A class of Foundation's that stands for values of other types, as `NSNumber` does. An error can be bridged too.
protocol _BridgingObject: AnyObject {
    static func _bridging(_ value: Any) -> AnyObject?
}

protocol _Bridgeable {
    init?(_bridged object: AnyObject)
}

func _castToBridging<Value, Object: _BridgingObject>(_ value: Value) -> Object? {
    // From one such object to another only the class counts, and that has been tested.
    if value is any _BridgingObject { return nil }
    return Object._bridging(value) as? Object
}

func _castFromBridging<Object: _BridgingObject, Value: _Bridgeable>(_ object: Object) -> Value? {
    return Value(_bridged: object)
}
