// Descriptions of errors, and `NSError`.

protocol LocalizedError: Error {
    var errorDescription: String? { get }
    var failureReason: String? { get }
    var recoverySuggestion: String? { get }
    var helpAnchor: String? { get }
}

extension LocalizedError {
    var errorDescription: String? { return nil }
    var failureReason: String? { return nil }
    var recoverySuggestion: String? { return nil }
    var helpAnchor: String? { return nil }
}

protocol CustomNSError: Error {
    static var errorDomain: String { get }
    var errorCode: Int { get }
    var errorUserInfo: [String: Any] { get }
}

extension CustomNSError {
    static var errorDomain: String { return _debugDescribe(Self.self) }
    var errorCode: Int { return _defaultCode }
    var errorUserInfo: [String: Any] { return [:] }
}

extension Error {
    var localizedDescription: String { return _bridgedError(self).localizedDescription }
    var _defaultCode: Int { return (self as? any RawRepresentable)?.rawValue as? Int ?? _errorCode(self) }
}

/// What any error is as an `NSError`.
func _bridgedError(_ error: any Error) -> NSError {
    if let itself = error as? any _NSErrorProtocol { return itself._nsError }
    let custom: (any CustomNSError)? = error as? any CustomNSError
    var userInfo: [String: Any] = custom?.errorUserInfo ?? [:]
    if let localized = error as? any LocalizedError {
        if let text = localized.errorDescription { userInfo[NSLocalizedDescriptionKey] = text }
        if let text = localized.failureReason { userInfo[NSLocalizedFailureReasonErrorKey] = text }
        if let text = localized.recoverySuggestion { userInfo[NSLocalizedRecoverySuggestionErrorKey] = text }
    }
    let domain: String = custom.map { type(of: $0).errorDomain } ?? _debugDescribe(type(of: error))
    return NSError(domain: domain, code: custom?.errorCode ?? error._defaultCode, userInfo: userInfo)
}

/// Tells a true `NSError` from an error that a cast would turn into one.
protocol _NSErrorProtocol {
    var _nsError: NSError { get }
}

var NSCocoaErrorDomain: String { return "NSCocoaErrorDomain" }
var NSPOSIXErrorDomain: String { return "NSPOSIXErrorDomain" }
var NSLocalizedDescriptionKey: String { return "NSLocalizedDescription" }
var NSLocalizedFailureReasonErrorKey: String { return "NSLocalizedFailureReason" }
var NSLocalizedRecoverySuggestionErrorKey: String { return "NSLocalizedRecoverySuggestion" }
var NSUnderlyingErrorKey: String { return "NSUnderlyingError" }
var NSDebugDescriptionErrorKey: String { return "NSDebugDescription" }

func NSLocalizedString(_ key: String, tableName: String? = nil, value: String = "", comment: String) -> String {
    return value.isEmpty ? key : value
}

class NSError: NSObject, Error, _NSErrorProtocol {
    let domain: String
    let code: Int
    let userInfo: [String: Any]

    init(domain: String, code: Int, userInfo: [String: Any]? = nil) {
        (self.domain, self.code, self.userInfo) = (domain, code, userInfo ?? [:])
        super.init()
    }

    var _nsError: NSError { return self }
    var localizedFailureReason: String? { return userInfo[NSLocalizedFailureReasonErrorKey] as? String }
    var localizedRecoverySuggestion: String? { return userInfo[NSLocalizedRecoverySuggestionErrorKey] as? String }

    var localizedDescription: String {
        if let text = userInfo[NSLocalizedDescriptionKey] as? String { return text }
        return "The operation could not be completed. " + (localizedFailureReason ?? "(\(domain) error \(code).)")
    }

    override var description: String {
        let text: String = userInfo[NSLocalizedDescriptionKey] as? String ?? localizedFailureReason ?? "(null)"
        return "Error Domain=\(domain) Code=\(code) \"\(text)\""
    }

    override var hash: Int { return domain.hashValue ^ code }

    override func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSError else { return false }
        return domain == other.domain && code == other.code && Set(userInfo.keys) == Set(other.userInfo.keys)
    }
}
