// The mirrors of the library's containers, which show their elements and not their storage.

extension Optional: CustomReflectable {
    var customMirror: Mirror {
        return Mirror(_of: self, .optional, .suppressed) {
            _MirrorChildren(endIndex: self == nil ? 0 : 1) { _ in (label: "some", value: self!) }
        }
    }
}

extension Array: CustomReflectable {
    var customMirror: Mirror { return Mirror(self, unlabeledChildren: self, displayStyle: .collection) }
}

extension ArraySlice: CustomReflectable {
    var customMirror: Mirror { return Mirror(self, unlabeledChildren: self, displayStyle: .collection) }
}

extension ContiguousArray: CustomReflectable {
    var customMirror: Mirror { return Mirror(self, unlabeledChildren: self, displayStyle: .collection) }
}

extension Dictionary: CustomReflectable {
    var customMirror: Mirror { return Mirror(self, unlabeledChildren: self, displayStyle: .dictionary) }
}

extension Set: CustomReflectable {
    var customMirror: Mirror { return Mirror(self, unlabeledChildren: self, displayStyle: .set) }
}

extension AnyHashable: CustomReflectable {
    var customMirror: Mirror { return Mirror(self, children: ["value": base]) }
}

extension Substring: CustomReflectable {
    var customMirror: Mirror { return Mirror(reflecting: String(self)) }
}
