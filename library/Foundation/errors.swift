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
    var errorCode: Int { return _code }
    var errorUserInfo: [String: Any] { return [:] }
}

extension Error {
    var localizedDescription: String { return _bridgedError(self).localizedDescription }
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
    let domain: String = custom.map { type(of: $0).errorDomain } ?? error._domain
    return NSError(domain: domain, code: custom?.errorCode ?? error._code, userInfo: userInfo)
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

class NSError: NSObject, Error, _NSErrorProtocol, _BridgingObject {
    let domain: String
    let code: Int
    let userInfo: [String: Any]

    init(domain: String, code: Int, userInfo: [String: Any]? = nil) {
        (self.domain, self.code, self.userInfo) = (domain, code, userInfo ?? [:])
        super.init()
    }

    static func _bridging(_ value: Any) -> AnyObject? {
        guard let error = value as? any Error else { return nil }
        return _bridgedError(error)
    }

    var _nsError: NSError { return self }
    public var _code: Int { return code }
    public var _domain: String { return domain }
    var localizedFailureReason: String? { return userInfo[NSLocalizedFailureReasonErrorKey] as? String }
    var localizedRecoverySuggestion: String? { return userInfo[NSLocalizedRecoverySuggestionErrorKey] as? String }

    var localizedDescription: String {
        if let text = userInfo[NSLocalizedDescriptionKey] as? String { return text }
        return "The operation could not be completed. " + (localizedFailureReason ?? "(\(domain) error \(code).)")
    }

    override var description: String {
        return "Error Domain=\(domain) Code=\(code) \"\(localizedFailureReason ?? "(null)")\""
    }

    override var hash: Int { return domain.hashValue ^ code }

    override func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSError else { return false }
        return domain == other.domain && code == other.code && Set(userInfo.keys) == Set(other.userInfo.keys)
    }
}

// MARK: Foundation's own errors

struct CocoaError: CustomNSError, CustomStringConvertible {
    struct Code: RawRepresentable, Hashable {
        let rawValue: Int

        static var fileNoSuchFile: Code { return Code(rawValue: 4) }
        static var fileReadUnknown: Code { return Code(rawValue: 256) }
        static var fileReadNoPermission: Code { return Code(rawValue: 257) }
        static var fileReadCorruptFile: Code { return Code(rawValue: 259) }
        static var fileReadNoSuchFile: Code { return Code(rawValue: 260) }
        static var fileReadInapplicableStringEncoding: Code { return Code(rawValue: 261) }
        static var fileReadUnsupportedScheme: Code { return Code(rawValue: 262) }
        static var fileWriteUnknown: Code { return Code(rawValue: 512) }
        static var fileWriteNoPermission: Code { return Code(rawValue: 513) }
        static var fileWriteInapplicableStringEncoding: Code { return Code(rawValue: 517) }
        static var propertyListReadCorrupt: Code { return Code(rawValue: 3840) }

        static func ~= (code: Code, error: any Error) -> Bool { return (error as? CocoaError)?.code == code }
    }

    let code: Code
    let userInfo: [String: Any]

    init(_ code: Code, userInfo: [String: Any] = [:]) { (self.code, self.userInfo) = (code, userInfo) }

    static var fileNoSuchFile: Code { return Code.fileNoSuchFile }
    static var fileReadNoSuchFile: Code { return Code.fileReadNoSuchFile }
    static var fileReadNoPermission: Code { return Code.fileReadNoPermission }
    static var fileWriteNoPermission: Code { return Code.fileWriteNoPermission }

    static var errorDomain: String { return NSCocoaErrorDomain }
    var errorCode: Int { return code.rawValue }
    var description: String { return _bridgedError(self).description }

    var errorUserInfo: [String: Any] {
        guard let reason = _reason else { return userInfo }
        return userInfo.merging([NSLocalizedFailureReasonErrorKey: reason]) { (own: Any, _: Any) -> Any in own }
    }

    var _reason: String? {
        switch code {
        case .fileNoSuchFile, .fileReadNoSuchFile: return "The file doesn’t exist."
        case .fileReadNoPermission, .fileWriteNoPermission: return "You don’t have permission."
        case .fileReadCorruptFile: return "The file isn’t in the correct format."
        case .propertyListReadCorrupt: return "The data isn’t in the correct format."
        default: return nil
        }
    }
}

extension EncodingError: LocalizedError {
    var failureReason: String? { return CocoaError(.propertyListReadCorrupt)._reason }
}

extension DecodingError: LocalizedError {
    var failureReason: String? {
        switch self {
        case .valueNotFound, .keyNotFound: return "The data is missing."
        case .typeMismatch, .dataCorrupted: return CocoaError(.propertyListReadCorrupt)._reason
        }
    }
}
