// `UserDefaults`. Nothing is kept from one run to the next, so every run is a program's first.

class UserDefaults: NSObject {
    static let standard: UserDefaults = UserDefaults()

    /// Guards the two below. Values are kept by suite.
    static let _lock: NSLock = NSLock()
    static var _values: [String: [String: Any]] = [:]
    static var _registered: [String: Any] = [:]

    var _suite: String = ""

    convenience init?(suiteName: String?) {
        self.init()
        _suite = suiteName ?? ""
    }

    func object(forKey key: String) -> Any? {
        let value: Any? = UserDefaults._lock.withLock {
            UserDefaults._values[_suite]?[key] ?? UserDefaults._registered[key]
        }
        guard let number = value as? NSNumber else { return value }
        return number
    }

    func set(_ value: Any?, forKey key: String) {
        UserDefaults._lock.withLock { UserDefaults._values[_suite, default: [:]][key] = value }
    }

    func removeObject(forKey key: String) { set(nil, forKey: key) }

    func removePersistentDomain(forName name: String) {
        UserDefaults._lock.withLock { UserDefaults._values[name] = nil }
    }

    func register(defaults: [String: Any]) {
        UserDefaults._lock.withLock { UserDefaults._registered.merge(defaults) { $1 } }
    }

    @discardableResult func synchronize() -> Bool { return true }

    func string(forKey key: String) -> String? { return object(forKey: key) as? String ?? _number(key)?.stringValue }
    func data(forKey key: String) -> Data? { return object(forKey: key) as? Data }
    func array(forKey key: String) -> [Any]? { return object(forKey: key) as? [Any] }
    func stringArray(forKey key: String) -> [String]? { return object(forKey: key) as? [String] }
    func dictionary(forKey key: String) -> [String: Any]? { return object(forKey: key) as? [String: Any] }

    func integer(forKey key: String) -> Int { return _number(key)?.intValue ?? _text(key).integerValue }
    func double(forKey key: String) -> Double { return _number(key)?.doubleValue ?? _text(key).doubleValue }
    func float(forKey key: String) -> Float { return Float(double(forKey: key)) }
    func bool(forKey key: String) -> Bool { return _number(key)?.boolValue ?? _text(key).boolValue }

    func _number(_ key: String) -> NSNumber? { return object(forKey: key) as? NSNumber }
    func _text(_ key: String) -> NSString { return NSString(string: string(forKey: key) ?? "") }
}
