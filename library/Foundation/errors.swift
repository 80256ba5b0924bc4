// Descriptions of errors.

protocol LocalizedError: Error {
    var errorDescription: String? { get }
    var failureReason: String? { get }
    var recoverySuggestion: String? { get }
}

extension LocalizedError {
    var errorDescription: String? { return nil }
    var failureReason: String? { return nil }
    var recoverySuggestion: String? { return nil }
}

extension Error {
    var localizedDescription: String {
        if let localized = self as? LocalizedError, let text = localized.errorDescription { return text }
        let reason: String = (self as? LocalizedError)?.failureReason ?? (self as any Error)._domainAndCode
        return _concatenate("The operation could not be completed. ", reason)
    }

    var _domainAndCode: String {
        let code: Int = (self as? any RawRepresentable)?.rawValue as? Int ?? _errorCode(self)
        return _concatenate3("(", _debugDescribe(type(of: self)), _concatenate3(" error ", _describe(code), ".)"))
    }
}
