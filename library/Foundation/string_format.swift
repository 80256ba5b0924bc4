// `String(format:)`.

extension String {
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
