var queue: [() -> Void] = []
func later(_ work: @escaping () -> Void) { queue.append(work) }
func drain() { while !queue.isEmpty { queue.removeFirst()() } }
class Screen {
    let title: String
    var onRefresh: ((Int) -> Void)?
    init(_ title: String) { self.title = title }
    deinit { print(title, "dismissed") }
    func show(_ n: Int) { print(title, "shows", n) }
    func loadStrongly() { later { self.show(1) } }
    func loadWeakly() {
        later { [weak self] in
            guard let self else { print("too late"); return }
            show(2)
            later { [weak self] in self?.show(3) }
        }
    }
    func wire() { onRefresh = { [unowned self] in self.show($0 * 2) } }
}
Screen("A").loadStrongly()
Screen("B").loadWeakly()
var c: Screen? = Screen("C")
c?.loadWeakly()
c?.wire()
drain()
c?.onRefresh?(21)
var method = c?.show
c = nil
method?(5)
method = nil
print("end")
