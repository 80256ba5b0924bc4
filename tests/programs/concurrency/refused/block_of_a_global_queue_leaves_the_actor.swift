import Dispatch
@MainActor func draw() {}
@MainActor func load() {
    DispatchQueue.global().async { draw() }
}
