// Which properties are changed in place, and which through a copy.
final class Token {}
func check(_ label: String, _ token: inout Token) { print(label, isKnownUniquelyReferenced(&token)) }
@propertyWrapper struct Plain<T> { var wrappedValue: T }
@propertyWrapper struct Logged<T> { var wrappedValue: T { didSet { print("logged") } } }
@propertyWrapper final class Shared<T> { var wrappedValue: T; init(wrappedValue: T) { self.wrappedValue = wrappedValue } }
protocol Holder { var token: Token { get set } }
protocol Owner: AnyObject { var token: Token { get set } }
struct Value: Holder { var token = Token() }
class Base: Holder, Owner {
    var token = Token()
    var watched = Token() { didSet { print("watched") } }
    lazy var late = Token()
    @Plain var plain = Token()
    @Logged var logged = Token()
    @Shared var shared = Token()
    @Plain var both = Token() { didSet { print("both") } }
    lazy var lateWatched = Token() { didSet { print("late") } }
    var early = Token() { willSet { print("early") } }
}
class Observer: Base {
    override var token: Token { didSet { print("observer") } }
    override var watched: Token { didSet { print("watched again") } }
}
class Forwarder: Base {
    override var token: Token { get { super.token } set { super.token = newValue } }
}
struct Lazy { lazy var late = Token(); @Plain var plain = Token() }
func run() {
    for object in [Base(), Observer(), Forwarder()] {
        check("token", &object.token)
        check("watched", &object.watched)
        var holder: Holder = object
        check("holder", &holder.token)
        let owner: Owner = object
        check("owner", &owner.token)
    }
    let base = Base()
    check("late", &base.late); check("plain", &base.plain); check("logged", &base.logged); check("shared", &base.shared)
    check("both", &base.both); check("lateWatched", &base.lateWatched); check("early", &base.early)
    var holder: Holder = Value()
    check("value", &holder.token)
    var lazy = Lazy()
    check("lazy", &lazy.late); check("plain", &lazy.plain)
    var local = Token() { didSet { print("local") } }
    check("local", &local)
    lazy var late = Token()
    check("late local", &late)
    @Plain var wrapped = Token()
    check("wrapped local", &wrapped)
}
run()

// Parts of such a property are changed in place too.
struct Stop: Error {}
struct Shelf { var tokens = [Token()]; var spare: Token? = Token(); var name = "" }
protocol Store { var shelf: Shelf { get set } }
protocol Mall { var store: Store { get set } }
struct Kiosk: Store { var shelf = Shelf() { didSet { print("kiosk", shelf.name) } } }
class Shop: Store { var shelf = Shelf() }
final class Outlet: Shop { override var shelf: Shelf { didSet { print("outlet", shelf.name) } } }
struct Arcade: Mall { var store: Store }
func rename(_ name: inout String, after other: inout String) throws { name += other; throw Stop() }
func parts(_ store: consuming Store) {
    var mall: Mall = Arcade(store: store), suffix = "s"
    check("element", &mall.store.shelf.tokens[0])
    check("payload", &mall.store.shelf.spare!)
    mall.store.shelf.name = "a"
    mall.store.shelf.name += "b"
    let before = mall
    try? rename(&suffix, after: &mall.store.shelf.name)
    try? rename(&mall.store.shelf.name, after: &suffix)
    let add = { (tokens: inout [Token]) in tokens.append(Token()) }
    add(&mall.store.shelf.tokens)
    print(mall.store.shelf.name.removeLast(), mall.store.shelf.tokens.count, before.store.shelf.tokens.count)
}
parts(Kiosk())
parts(Shop())
parts(Outlet())
var kiosk = Kiosk(), suffix = "!"
try? rename(&kiosk.shelf.name, after: &suffix)
print(kiosk.shelf.name)
