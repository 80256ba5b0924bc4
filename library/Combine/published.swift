// `@Published` and `ObservableObject`.

/// The part of a published property that its object finds by reflection.
class _PublishedState {
    static let lock: _Semaphore = _Semaphore(1)

    final var objectWillChange: ObservableObjectPublisher? = nil

    init() {}
}

final class _PublishedValue<Value>: _PublishedState {
    let broadcast: _Broadcast<Value, Never>

    init(_ value: Value) {
        broadcast = _Broadcast<Value, Never>(current: .some(value))
        super.init()
    }

    /// Subscribers hear of a value before the property has it.
    func set(_ value: Value) {
        _PublishedState.lock.withLock({ objectWillChange })?.send()
        broadcast.send(value)
        broadcast.current = .some(value)
    }
}

protocol _PublishedProperty {
    var _state: _PublishedState { get }
}

@propertyWrapper
struct Published<Value>: _PublishedProperty {
    struct Publisher: Combine.Publisher {
        typealias Output = Value
        typealias Failure = Never

        let _value: _PublishedValue<Value>

        func receive<S: Subscriber>(subscriber: S) where S.Input == Value, S.Failure == Never {
            _value.broadcast.add(AnySubscriber<Value, Never>(subscriber), holding: _value)
        }
    }

    let _value: _PublishedValue<Value>

    init(wrappedValue: Value) { _value = _PublishedValue<Value>(wrappedValue) }
    init(initialValue: Value) { _value = _PublishedValue<Value>(initialValue) }

    var _state: _PublishedState { return _value }

    var wrappedValue: Value {
        get { return _value.broadcast.current! }
        nonmutating set { _value.set(newValue) }
    }

    /// It has a setter only so that it can be passed to `assign(to:)`.
    var projectedValue: Publisher {
        get { return Publisher(_value: _value) }
        nonmutating set {}
    }
}

extension Publisher where Failure == Never {
    /// The property holds the subscription, and cancels it when it dies.
    func assign(to published: inout Published<Output>.Publisher) {
        weak var property: _PublishedValue<Output>? = published._value
        receive(subscriber: AnySubscriber<Output, Never>(
            receiveSubscription: { property?.broadcast.adopt($0) },
            receiveValue: { value in
                property?.set(value)
                return Subscribers.Demand.none
            }))
    }
}

final class ObservableObjectPublisher: Publisher {
    typealias Output = Void
    typealias Failure = Never

    /// For the objects that have no published property to keep theirs in.
    /// Subscriptions hold a publisher, so one that dies had nobody to tell.
    struct _Loose {
        weak var owner: AnyObject?
        weak var publisher: ObservableObjectPublisher?
    }

    static var _loose: [ObjectIdentifier: _Loose] = [:]
    static var _nextSweep: Int = 16

    let _broadcast: _Broadcast<Void, Never> = _Broadcast<Void, Never>(current: nil)

    init() {}

    func send() { _broadcast.send(()) }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Void, S.Failure == Never {
        _broadcast.add(AnySubscriber<Void, Never>(subscriber), holding: self)
    }

    static func _of(_ owner: AnyObject, mirror: Mirror) -> ObservableObjectPublisher {
        var (states, next): ([_PublishedState], Mirror?) = ([], mirror)
        while let level = next {
            for child in level.children {
                if let property = child.value as? any _PublishedProperty { states.append(property._state) }
            }
            next = level.superclassMirror
        }
        _PublishedState.lock.wait()
        defer { _PublishedState.lock.signal() }
        guard let first = states.first else { return _looseOne(of: owner) }
        let publisher: ObservableObjectPublisher = first.objectWillChange ?? ObservableObjectPublisher()
        for state in states { state.objectWillChange = publisher }
        return publisher
    }

    static func _looseOne(of owner: AnyObject) -> ObservableObjectPublisher {
        if let known = _loose[ObjectIdentifier(owner)], known.owner != nil, let publisher = known.publisher {
            return publisher
        }
        if _loose.count >= _nextSweep {
            _loose = _loose.filter { $0.value.publisher != nil }
            _nextSweep = 2 * _loose.count + 16
        }
        let publisher: ObservableObjectPublisher = ObservableObjectPublisher()
        _loose[ObjectIdentifier(owner)] = _Loose(owner: owner, publisher: publisher)
        return publisher
    }
}

protocol ObservableObject: AnyObject {
    associatedtype ObjectWillChangePublisher: Publisher = ObservableObjectPublisher
        where ObjectWillChangePublisher.Failure == Never

    var objectWillChange: ObjectWillChangePublisher { get }
}

extension ObservableObject where ObjectWillChangePublisher == ObservableObjectPublisher {
    var objectWillChange: ObservableObjectPublisher {
        return ObservableObjectPublisher._of(self, mirror: _contentMirror(of: self))
    }
}
