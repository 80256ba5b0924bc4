// `NSDate`: a `Date` as an object.

class NSDate: NSObject, _BridgingObject {
    final let _date: Date

    init(timeIntervalSinceReferenceDate interval: TimeInterval) {
        _date = Date(timeIntervalSinceReferenceDate: interval)
        super.init()
    }

    override convenience init() { self.init(_date: Date()) }
    convenience init(timeIntervalSince1970 interval: TimeInterval) { self.init(_date: Date(timeIntervalSince1970: interval)) }
    convenience init(timeIntervalSinceNow interval: TimeInterval) { self.init(_date: Date() + interval) }
    convenience init(_date date: Date) { self.init(timeIntervalSinceReferenceDate: date.timeIntervalSinceReferenceDate) }

    static func _bridging(_ value: Any) -> AnyObject? { return (value as? Date).map { NSDate(_date: $0) } }

    var timeIntervalSinceReferenceDate: TimeInterval { return _date.timeIntervalSinceReferenceDate }
    var timeIntervalSince1970: TimeInterval { return _date.timeIntervalSince1970 }
    var timeIntervalSinceNow: TimeInterval { return _date.timeIntervalSinceNow }
    func timeIntervalSince(_ other: Date) -> TimeInterval { return _date.timeIntervalSince(other) }

    override var description: String { return _date.description }
    override var hash: Int { return _date.hashValue }
    override func isEqual(_ object: Any?) -> Bool { return (object as? NSDate)?._date == _date }
}

extension Date: _Bridgeable {
    init?(_bridged object: AnyObject) {
        guard let object = object as? NSDate else { return nil }
        self = object._date
    }
}
