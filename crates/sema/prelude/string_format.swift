// `String(format:)`.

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

    init(format: String, _ arguments: CVarArg...) { self = String(format: format, arguments: arguments) }

    init(format: String, arguments: [CVarArg]) {
        self = ""
        var offset: Int = 0
        var next: Int = 0
        while true {
            let (start, end) = _formatFind(format, offset)
            if start < 0 { break }
            append(_stringSlice(format, offset, start))
            let conversion: String = _stringSlice(format, start, end)
            if conversion == "%%" {
                append(_stringSlice(conversion, 0, 1))
            } else {
                _trapIf(next == arguments.count, "precondition", "The format needs more arguments")
                append(arguments[next]._formatted(by: conversion))
                next &+= 1
            }
            offset = end
        }
        append(_stringSlice(format, offset, format._length))
    }
}
