// What can be said about a queue or a block, and asked of the current queue.

/// Priorities are accepted, and change nothing.
struct DispatchQoS: Equatable {
    enum QoSClass { case background, utility, `default`, userInitiated, userInteractive, unspecified }

    let qosClass: QoSClass
    var relativePriority: Int = 0

    static var background: DispatchQoS { return DispatchQoS(qosClass: .background) }
    static var utility: DispatchQoS { return DispatchQoS(qosClass: .utility) }
    static var `default`: DispatchQoS { return DispatchQoS(qosClass: .default) }
    static var userInitiated: DispatchQoS { return DispatchQoS(qosClass: .userInitiated) }
    static var userInteractive: DispatchQoS { return DispatchQoS(qosClass: .userInteractive) }
    static var unspecified: DispatchQoS { return DispatchQoS(qosClass: .unspecified) }
}

struct DispatchWorkItemFlags: OptionSet {
    let rawValue: UInt

    static var barrier: DispatchWorkItemFlags { return DispatchWorkItemFlags(rawValue: 1) }
    static var detached: DispatchWorkItemFlags { return DispatchWorkItemFlags(rawValue: 2) }
    static var assignCurrentContext: DispatchWorkItemFlags { return DispatchWorkItemFlags(rawValue: 4) }
    static var noQoS: DispatchWorkItemFlags { return DispatchWorkItemFlags(rawValue: 8) }
    static var inheritQoS: DispatchWorkItemFlags { return DispatchWorkItemFlags(rawValue: 16) }
    static var enforceQoS: DispatchWorkItemFlags { return DispatchWorkItemFlags(rawValue: 32) }
}

enum DispatchPredicate {
    case onQueue(DispatchQueue)
    case onQueueAsBarrier(DispatchQueue)
    case notOnQueue(DispatchQueue)
}

func dispatchPrecondition(condition: @autoclosure () -> DispatchPredicate) {
    switch condition() {
    case .onQueue(let queue): _trapIf(!queue._isCurrent, "precondition", "The block is not on the expected queue")
    case .notOnQueue(let queue): _trapIf(queue._isCurrent, "precondition", "The block is on a queue that it must avoid")
    case .onQueueAsBarrier(let queue):
        _trapIf(!queue._isCurrent || !queue._runsExclusively, "precondition", "The block is not a barrier on the queue")
    }
}

final class DispatchSpecificKey<Value> {
    struct _Entry {
        weak var queue: DispatchQueue?
    }

    /// Guards `_queues`.
    let _lock: _Semaphore = _Semaphore(1)
    /// Those that have a value for this key.
    var _queues: [_Entry] = []

    init() {}
}

extension DispatchQueue {
    func setSpecific<Value>(key: DispatchSpecificKey<Value>, value: Value?) {
        _lock.wait()
        let old: Any? = _specifics[ObjectIdentifier(key)]
        _specifics[ObjectIdentifier(key)] = value.map { $0 as Any }
        _lock.signal()
        key._lock.wait()
        key._queues.removeAll { $0.queue == nil || $0.queue === self }
        if value != nil { key._queues.append(DispatchSpecificKey<Value>._Entry(queue: self)) }
        key._lock.signal()
        _keepAlive(old)
    }

    func getSpecific<Value>(key: DispatchSpecificKey<Value>) -> Value? {
        _lock.wait()
        defer { _lock.signal() }
        return _specifics[ObjectIdentifier(key)].flatMap { $0 as? Value }
    }

    static func getSpecific<Value>(key: DispatchSpecificKey<Value>) -> Value? {
        key._lock.wait()
        let queues: [DispatchQueue] = key._queues.compactMap { $0.queue }
        key._lock.signal()
        return queues.last { $0._isCurrent }?.getSpecific(key: key)
    }
}
