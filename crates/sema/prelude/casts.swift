// Run-time casts of collections, which lowering calls for `as?` and `as!`.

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
