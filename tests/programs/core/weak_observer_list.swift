class Listener {
    let name: String
    var heard: [String] = []
    init(name: String) { self.name = name }
    deinit { print(name, "heard", heard) }
}
struct WeakListener { weak var value: Listener? }
class Radio {
    private var listeners = [WeakListener]()
    func add(_ l: Listener) { listeners.append(WeakListener(value: l)) }
    func broadcast(_ message: String) {
        var i = 0
        while i < listeners.count {
            if let l = listeners[i].value {
                l.heard.append(message)
                i += 1
            } else {
                listeners.remove(at: i)
            }
        }
        print(message, "reached", listeners.count)
    }
}
let radio = Radio()
var a: Listener? = Listener(name: "a")
radio.add(a!)
do {
    let b = Listener(name: "b")
    radio.add(b)
    radio.add(Listener(name: "c"))
    radio.broadcast("news")
}
radio.broadcast("weather")
weak var peek = a
a = nil
radio.broadcast("sport")
print(peek == nil)
