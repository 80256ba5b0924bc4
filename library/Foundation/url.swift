// `URL`: components, and perhaps a base to resolve them against.

@_pure @_extern("url_resolve") func _urlResolve(_ reference: String, _ base: String) -> String

struct URL: Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    var _relative: URLComponents
    let _base: URLComponents?

    init(_relative: URLComponents, base: URL?) {
        self._relative = _relative
        _base = _relative.scheme == nil ? base?._absolute : nil
    }

    init?(string: String, relativeTo base: URL? = nil) {
        guard let components = URLComponents(string: string) else { return nil }
        self.init(_relative: components, base: base)
    }

    init(fileURLWithPath path: String, isDirectory: Bool = false, relativeTo base: URL? = nil) {
        var components: URLComponents = URLComponents()
        components.path = (path.isEmpty ? "./" : path)
            + (isDirectory && !path.hasSuffix("/") && !path.isEmpty ? "/" : "")
        if path.hasPrefix("/") {
            (components.scheme, components.host) = ("file", "")
            self.init(_relative: components, base: nil)
        } else {
            self.init(_relative: components, base: base ?? URL(fileURLWithPath: _currentDirectory(), isDirectory: true))
        }
    }

    init(filePath path: String, relativeTo base: URL? = nil) { self.init(fileURLWithPath: path, relativeTo: base) }

    var _absolute: URLComponents {
        return _base.flatMap { URLComponents(string: _urlResolve(relativeString, $0.description)) } ?? _relative
    }

    var baseURL: URL? { return _base?.url }
    var absoluteURL: URL { return URL(_relative: _absolute, base: nil) }
    var absoluteString: String { return _absolute.description }
    var relativeString: String { return _relative.description }
    var description: String { return _base.map { "\(relativeString) -- \($0)" } ?? relativeString }
    var debugDescription: String { return description }

    // MARK: Parts

    var isFileURL: Bool { return scheme == "file" }
    var scheme: String? { return _absolute.scheme }
    var user: String? { return _absolute.user }
    var password: String? { return _absolute.percentEncodedPassword }
    var host: String? { return _absolute.host?.trimmingCharacters(in: CharacterSet(charactersIn: "[]")) }
    var port: Int? { return _absolute.port }
    var path: String { return _Path(_absolute.path).text }
    var relativePath: String { return _Path(_relative.path).text }
    var query: String? { return _absolute.percentEncodedQuery }
    var fragment: String? { return _absolute.percentEncodedFragment }

    func host(percentEncoded: Bool = true) -> String? { return host }

    func path(percentEncoded: Bool = true) -> String {
        return percentEncoded ? _absolute.percentEncodedPath : _absolute.path
    }

    func query(percentEncoded: Bool = true) -> String? { return percentEncoded ? query : _absolute.query }
    func fragment(percentEncoded: Bool = true) -> String? { return percentEncoded ? fragment : _absolute.fragment }

    var hasDirectoryPath: Bool { return _absolute.percentEncodedPath.hasSuffix("/") }

    var pathComponents: [String] {
        return _Path(_absolute.percentEncodedPath).components.map { $0.removingPercentEncoding ?? $0 }
    }

    var lastPathComponent: String { return pathComponents.last ?? "" }
    var pathExtension: String { return _Path(lastPathComponent).suffix._string }

    // MARK: Changing the path

    /// `change` gets the encoded path, and the slash that ends it if there is one.
    func _withPath(_ change: (_Path, _ slash: String) -> String) -> URL {
        var url: URL = self
        let path: String = _relative.percentEncodedPath
        url._relative.percentEncodedPath = change(_Path(path), path.hasSuffix("/") && path != "/" ? "/" : "")
        return url
    }

    func appendingPathComponent(_ name: String, isDirectory: Bool = false) -> URL {
        let end: String = isDirectory && !name.hasSuffix("/") ? "/" : ""
        return _withPath { path, _ in path.appending(name._escaping(.urlPathAllowed)) + end }
    }

    func appendingPathExtension(_ suffix: String) -> URL {
        return _withPath { path, slash in
            path.text + (path.text.isEmpty || suffix.isEmpty ? "" : "." + suffix._escaping(.urlPathAllowed)) + slash
        }
    }

    func deletingLastPathComponent() -> URL {
        return _withPath { path, _ in
            path.folder.isEmpty && _relative.scheme == nil ? "./" : path.folder._string
        }
    }

    func deletingPathExtension() -> URL { return _withPath { path, slash in path.withoutSuffix + slash } }

    var standardized: URL {
        return _withPath { path, slash in path.standardized == "/" ? "/" : path.standardized + slash }
    }

    var standardizedFileURL: URL { return absoluteURL.standardized }

    func appending(path: String) -> URL { return appendingPathComponent(path) }

    func appending(component: String) -> URL {
        return _withPath { path, _ in path.appending(component._escaping(.urlPathAllowed).replacing("/", with: "%2F")) }
    }

    func appending(queryItems: [URLQueryItem]) -> URL {
        var url: URL = self
        url._relative.queryItems = (_relative.queryItems ?? []) + queryItems
        return url
    }

    mutating func append(path: String) { self = appending(path: path) }
    mutating func append(queryItems: [URLQueryItem]) { self = appending(queryItems: queryItems) }
    mutating func appendPathExtension(_ suffix: String) { self = appendingPathExtension(suffix) }
    mutating func deleteLastPathComponent() { self = deletingLastPathComponent() }
    mutating func deletePathExtension() { self = deletingPathExtension() }

    mutating func appendPathComponent(_ name: String, isDirectory: Bool = false) {
        self = appendingPathComponent(name, isDirectory: isDirectory)
    }
}
