// A slice that is written while `all` is alive copies its part, and lets the rest go.

final class N { var id = 0 }
weak var watcher: N? = nil
@inline(never) func build() -> [N] { let all = [N(), N()]; watcher = all[1]; return all }
@inline(never) func head() -> ArraySlice<N> {
    let all = build()
    var slice = all[0..<1]
    slice[0] = N()
    return slice
}
let s = head()
print(watcher == nil, s.count)
