// Notifications. A centre holds an observer until it is removed, but not the object that it watches.

class NSNotification: NSObject {
    struct Name: RawRepresentable, Hashable {
        let rawValue: String

        init(rawValue: String) { self.rawValue = rawValue }
        init(_ rawValue: String) { self.rawValue = rawValue }
    }
}

struct Notification: CustomStringConvertible {
    typealias Name = NSNotification.Name

    var name: Name
    var object: Any?
    var userInfo: [AnyHashable: Any]?

    init(name: Name, object: Any? = nil, userInfo: [AnyHashable: Any]? = nil) {
        self.name = name
        self.object = object
        self.userInfo = userInfo
    }

    var description: String {
        let sender: String = object.map { "\($0)" } ?? "nil"
        let details: String = userInfo.map { "\($0)" } ?? "nil"
        return "name = \(name.rawValue), object = \(sender), userInfo = \(details)"
    }
}

/// The token that `addObserver` returns. It holds its block for as long as it lives.
final class _Observer: NSObject {
    let name: Notification.Name?
    let watchesOneSender: Bool
    weak var sender: AnyObject?
    let queue: OperationQueue?
    let _block: (Notification) -> Void
    /// The centre's lock guards it.
    var isRemoved: Bool = false
    /// Stands for the default centre's reference, so that leak reports see who never lets go.
    var _itself: _Observer? = nil

    init(name: Notification.Name?, sender: Any?, queue: OperationQueue?, block: @escaping (Notification) -> Void) {
        self.name = name
        self.queue = queue
        watchesOneSender = sender != nil
        self.sender = _Observer.instance(sender)
        _block = block
        super.init()
    }

    static func instance(_ value: Any?) -> AnyObject? {
        guard let value else { return nil }
        return value as? AnyObject
    }

    func watches(_ object: AnyObject?) -> Bool { return object != nil && sender === object }
}

class NotificationCenter: NSObject {
    struct _Entry {
        unowned(unsafe) let observer: _Observer
        /// Nil in the default centre, whose observers hold themselves.
        let owned: _Observer?
    }

    static let `default`: NotificationCenter = NotificationCenter()

    let _lock: _Semaphore = _Semaphore(1)
    var _entries: [_Entry] = []

    override init() {}

    @discardableResult
    func addObserver(
        forName name: Notification.Name?, object: Any?, queue: OperationQueue?,
        using block: @escaping (Notification) -> Void
    ) -> any NSObjectProtocol {
        let observer: _Observer = _Observer(name: name, sender: object, queue: queue, block: block)
        let isDefault: Bool = self === NotificationCenter.default
        if isDefault { observer._itself = observer }
        _lock.withLock { _entries.append(_Entry(observer: observer, owned: isDefault ? nil : observer)) }
        return observer
    }

    func removeObserver(_ observer: Any) { removeObserver(observer, name: nil, object: nil) }

    /// Only a token names an observer: the object that a block captures does not.
    func removeObserver(_ observer: Any, name: Notification.Name?, object: Any?) {
        guard let token = observer as? _Observer, name == nil || name == token.name else { return }
        if object != nil && !token.watches(_Observer.instance(object)) { return }
        _lock.withLock {
            guard let index = _entries.lastIndex(where: { $0.observer === token }) else { return }
            _entries.remove(at: index)
            token.isRemoved = true
            token._itself = nil
        }
    }

    func post(name: Notification.Name, object: Any?, userInfo: [AnyHashable: Any]? = nil) {
        post(Notification(name: name, object: object, userInfo: userInfo))
    }

    /// Returns when every observer has been told, on whichever queue.
    func post(_ notification: Notification) {
        let sender: AnyObject? = _Observer.instance(notification.object)
        let observers: [_Observer] = _lock.withLock { _entries.map { $0.observer } }
        for observer in observers where observer.name == nil || observer.name == notification.name {
            if observer.watchesOneSender && !observer.watches(sender) { continue }
            if _lock.withLock({ observer.isRemoved }) { continue }
            if let queue = observer.queue, queue !== OperationQueue.current {
                // The operation may outlive the wait, and must not keep the sender alive then.
                var pending: Notification? = notification
                queue.addOperations([BlockOperation(block: { observer._block(pending.take()!) })], waitUntilFinished: true)
            } else {
                observer._block(notification)
            }
        }
    }
}
