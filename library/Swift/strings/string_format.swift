// `CVarArg`: the values that a C format can show.

protocol CVarArg {
    var _formatArgument: _FormatArgument { get }
}

enum _FormatArgument {
    case integer(Int)
    case double(Double)
    case text(String)
}

/// The value as one conversion, such as `%5.2f`, shows it.
@_pure @_extern("format_integer") func _formatInteger(_ conversion: String, _ value: Int) -> String
@_pure @_extern("format_double") func _formatDouble(_ conversion: String, _ value: Double) -> String

extension _BuiltinInteger {
    var _formatArgument: _FormatArgument { return .integer(Int(truncatingIfNeeded: self)) }
}

extension _BuiltinFloat {
    var _formatArgument: _FormatArgument { return .double(Double(self)) }
}

extension Bool: CVarArg {
    var _formatArgument: _FormatArgument { return .integer(self ? 1 : 0) }
}
