// `URLComponents`: the parts of a URL, which it keeps percent-encoded.

/// The packed scheme, user information, host, port, path, query and fragment, or nothing for a text that is no URL.
/// Each is empty if it is absent, and otherwise follows a `+`.
@_pure @_extern("url_parts") func _urlParts(_ text: String) -> String

struct URLComponents: Hashable, CustomStringConvertible {
    var scheme: String? = nil
    var percentEncodedUser: String? = nil
    var percentEncodedPassword: String? = nil
    var percentEncodedHost: String? = nil
    var port: Int? = nil
    var percentEncodedPath: String = ""
    var percentEncodedQuery: String? = nil
    var percentEncodedFragment: String? = nil

    static let _legal: CharacterSet = CharacterSet._urlSet(":@/?#%")

    init() {}
    init?(url: URL, resolvingAgainstBaseURL resolves: Bool) { self = resolves ? url._absolute : url._relative }

    /// What no URL may hold is encoded first, unless it is in the host.
    init?(string: String) {
        let text: String = string._hasWholeEscapes ? string : string.replacing("%", with: "%25")
        let isInPart = { (character: Character) -> Bool in character != "/" && character != "?" && character != "#" }
        let afterScheme: Substring = text.drop(while: isInPart)
        let end: String.Index = afterScheme.hasPrefix("//")
            ? afterScheme.dropFirst(2).drop(while: isInPart).startIndex : text.startIndex
        let rest: String = text[end...]._escaping(URLComponents._legal)
        let parts: [String?] = _unpack(_urlParts(text[..<end] + rest)).map { $0.isEmpty ? nil : $0.dropFirst()._string }
        if parts.isEmpty { return nil }
        let user: [Substring]? = parts[1]?.split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
        (percentEncodedUser, percentEncodedPassword) = (user?.first?._string, user?.dropFirst().first?._string)
        (scheme, percentEncodedHost, port) = (parts[0], parts[2], parts[3].flatMap { Int($0) })
        (percentEncodedPath, percentEncodedQuery, percentEncodedFragment) = (parts[4] ?? "", parts[5], parts[6])
    }

    var user: String? {
        get { return percentEncodedUser?.removingPercentEncoding }
        set { percentEncodedUser = newValue?._escaping(.urlUserAllowed) }
    }

    var password: String? {
        get { return percentEncodedPassword?.removingPercentEncoding }
        set { percentEncodedPassword = newValue?._escaping(.urlPasswordAllowed) }
    }

    var host: String? {
        get { return percentEncodedHost?.removingPercentEncoding }
        set { percentEncodedHost = newValue?._escaping(.urlHostAllowed) }
    }

    var query: String? {
        get { return percentEncodedQuery?.removingPercentEncoding }
        set { percentEncodedQuery = newValue?._escaping(.urlQueryAllowed) }
    }

    var fragment: String? {
        get { return percentEncodedFragment?.removingPercentEncoding }
        set { percentEncodedFragment = newValue?._escaping(.urlFragmentAllowed) }
    }

    var path: String {
        get { return percentEncodedPath.removingPercentEncoding ?? "" }
        set { percentEncodedPath = newValue._escaping(.urlPathAllowed) }
    }

    var queryItems: [URLQueryItem]? {
        get { return percentEncodedQueryItems?.map { $0._mapped { $0.removingPercentEncoding ?? "" } } }
        set {
            let allowed: CharacterSet = CharacterSet.urlQueryAllowed.subtracting(CharacterSet(charactersIn: "&="))
            percentEncodedQueryItems = newValue?.map { $0._mapped { $0._escaping(allowed) } }
        }
    }

    var percentEncodedQueryItems: [URLQueryItem]? {
        get {
            guard let query = percentEncodedQuery else { return nil }
            let items: [Substring] = query.split(separator: "&", omittingEmptySubsequences: query.isEmpty)
            return items.map { (item: Substring) -> URLQueryItem in
                let parts: [Substring] = item.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
                return URLQueryItem(name: parts[0]._string, value: parts.dropFirst().first?._string)
            }
        }
        set { percentEncodedQuery = newValue?.map { $0.description }.joined(separator: "&") }
    }

    var description: String {
        let wrap = { (before: String, part: String?, after: String) -> String in
            part.map { before + $0 + after } ?? ""
        }
        let user: String = wrap("", percentEncodedUser, wrap(":", percentEncodedPassword, "") + "@")
        let authority: String = wrap("//" + user, percentEncodedHost, wrap(":", port?.description, ""))
        let tail: String = wrap("?", percentEncodedQuery, "") + wrap("#", percentEncodedFragment, "")
        return wrap("", scheme, ":") + authority + percentEncodedPath + tail
    }

    /// Nil if the path could be taken for a part of the host.
    var string: String? {
        let path: String = percentEncodedPath
        return (percentEncodedHost == nil ? !path.hasPrefix("//") : path.isEmpty || path.hasPrefix("/"))
            ? description : nil
    }

    var url: URL? { return url(relativeTo: nil) }
    func url(relativeTo base: URL?) -> URL? { return string == nil ? nil : URL(_relative: self, base: base) }
}

struct URLQueryItem: Hashable, CustomStringConvertible {
    var name: String
    var value: String?

    var description: String { return value.map { name + "=" + $0 } ?? name }

    func _mapped(_ transform: (String) -> String) -> URLQueryItem {
        return URLQueryItem(name: transform(name), value: value.map(transform))
    }
}
