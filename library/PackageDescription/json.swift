// Just enough JSON to describe a package. Each function takes and gives encoded text.

func _jsonObject(_ fields: [(String, String)]) -> String {
    return "{" + fields.map { "\"\($0.0)\":\($0.1)" }.joined(separator: ",") + "}"
}

func _jsonArray(_ elements: [String]) -> String { return "[" + elements.joined(separator: ",") + "]" }

func _jsonStrings(_ texts: [String]?) -> String {
    guard let texts else { return "null" }
    return _jsonArray(texts.map { _jsonString($0) })
}

func _jsonString(_ text: String?) -> String {
    guard let text else { return "null" }
    var encoded: String = "\""
    for scalar in text.unicodeScalars {
        if scalar.value < 0x20 || scalar.value == 0x22 || scalar.value == 0x5C {
            encoded += (scalar.value < 0x10 ? "\\u000" : "\\u00") + String(scalar.value, radix: 16)
        } else {
            encoded += scalar.description
        }
    }
    return encoded + "\""
}
