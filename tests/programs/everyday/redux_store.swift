// A store with middleware, composed functions and undo.

struct Todo: Identifiable, Hashable { let id: Int; var title: String; var done = false; var tags: Set<String> = [] }
struct State: Equatable { var todos: [Todo] = []; var filter: Filter = .all
    enum Filter: Int, Comparable { case all = 1, open, closed; static func < (a: Self, b: Self) -> Bool { a.rawValue < b.rawValue } } }
enum Action { case add(String), toggle(id: Todo.ID), move(from: Int, to: Int), filter(State.Filter); indirect case batch([Action]), undoable(Action) }
typealias Reducer<S, A> = (inout S, A) -> Void
typealias Dispatch<A> = (A) -> Void
typealias Middleware<S, A> = (@escaping () -> S?) -> (@escaping Dispatch<A>) -> Dispatch<A>
precedencegroup Pipe { associativity: left higherThan: AssignmentPrecedence }
infix operator |>: Pipe
infix operator >>>: AdditionPrecedence
func |> <A, B>(a: A, f: (A) throws -> B) rethrows -> B { try f(a) }
func >>> <A, B, C>(f: @escaping (A) -> B, g: @escaping (B) -> C) -> (A) -> C { { g(f($0)) } }
extension Array where Element: Identifiable {
    subscript(id id: Element.ID) -> Element? {
        get { first { $0.id == id } }
        set { switch (firstIndex { $0.id == id }, newValue) {
            case let (i?, v?): self[i] = v
            case (let i?, nil): remove(at: i)
            case (nil, let v?): append(v)
            case (.none, .none): () } }
    }
}
extension Collection { subscript(safe i: Index) -> Element? { indices.contains(i) ? self[i] : nil } }
func reduce(_ s: inout State, _ a: Action) {
    switch a {
    case .add(let t) where t.allSatisfy(\.isWhitespace): return
    case .add(let t): s.todos.append(.init(id: (s.todos.map(\.id).max() ?? 0) + 1, title: t))
    case .toggle(id: let id): s.todos[id: id]?.done.toggle()
    case let .move(from, to): s.todos.insert(s.todos.remove(at: from), at: to)
    case .filter(let f): s.filter = max(s.filter, f)
    case .batch(let all): all.forEach { reduce(&s, $0) }
    case .undoable(let a): reduce(&s, a)
    }
}
protocol Subscriber: AnyObject { associatedtype S; func newState(_ s: S) }
final class Store<S: Equatable, A> {
    private(set) var state: S { didSet(old) { guard old != state else { return }; history.append(old); notify() } }
    private var history: ArraySlice<S> = []
    private var subs: [(S) -> Bool] = []
    private let reducer: Reducer<S, A>, middleware: [Middleware<S, A>]
    lazy private(set) var dispatch: Dispatch<A> = middleware.reversed().reduce({ [unowned self] in reducer(&state, $0) }) { next, m in
        m({ [weak self] in self?.state })(next)
    }
    init(_ s: S, reducer: @escaping Reducer<S, A>, middleware: Middleware<S, A>...) { (state, self.reducer, self.middleware) = (s, reducer, middleware) }
    func subscribe<T: Subscriber>(_ t: T) where T.S == S { subs.append { [weak t] in t?.newState($0) != nil } }
    private func notify() { subs = subs.filter { $0(state) } }
    func callAsFunction(_ a: A...) { a.forEach(dispatch) }
    func undo() { if let s = history.popLast() { state = s; history.removeLast() } }
    deinit { print("store deinit", history.count, subs.count) }
}
class View: Subscriber {
    func newState(_ s: State) { print(s.todos.enumerated().map { i, t in "\(i + 1).\(t.done ? "[x]" : "[ ]")\(t.title)" }.joined(separator: " ")) }
    deinit { print("view deinit") }
}
let logging: Middleware<State, Action> = { get in { next in { a in print("->", a); next(a); print("<-", get()?.todos.count ?? -1) } } }
func main() {
    let store = Store(State(), reducer: reduce, middleware: logging)
    var view: View? = .init()
    view.map(store.subscribe)
    store(.add("milk"), .add("  "), .batch(["eggs", "tea"].map(Action.add)))
    store(.undoable(.toggle(id: 2)), .move(from: 0, to: 2))
    store.undo()
    view = nil
    Action.filter(.closed) |> store.dispatch
    let count = { (s: State) in s.todos } >>> { $0.count } >>> String.init
    print(store.state |> count, store.state.todos[safe: 1] as Any, store.state.todos[safe: 7]?.title ?? "none")
    debugPrint(store.state.filter, "x")
}
main()
