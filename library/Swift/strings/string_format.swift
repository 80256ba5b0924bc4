// `CVarArg`: the values that a C format can show.

protocol CVarArg {
    /// The value as one conversion, such as `%5.2f`, shows it.
    func _formatted(by conversion: String) -> String
}

/// The byte offsets of the next conversion from `start` on, or -1 twice.
@_pure @_extern("format_find") func _formatFind(_ format: String, _ start: Int) -> (Int, Int)
@_pure @_extern("format_integer") func _formatInteger(_ conversion: String, _ value: Int) -> String
@_pure @_extern("format_double") func _formatDouble(_ conversion: String, _ value: Double) -> String

extension BinaryInteger {
    func _formatted(by conversion: String) -> String {
        return _formatInteger(conversion, Int(truncatingIfNeeded: self))
    }
}

extension FloatingPoint {
    func _formatted(by conversion: String) -> String { return _formatDouble(conversion, Double(self)) }
}

// Foundation ignores the width of `%@`.
extension String: CVarArg {
    func _formatted(by conversion: String) -> String { return self }
}
