// The slot holds each object until the next has been made. The next trip's `v` does not stand in for it.

final class V { let id: Int; init(_ id: Int) { self.id = id; print("make", id) }; deinit { print("die", id) } }
final class H { var x: V? = nil }
@inline(never) func use(_ v: V?) { print("use", v!.id) }
@inline(never) func make(_ i: Int) -> V { V(i) }
@inline(never) func f(_ o: H, _ other: H, _ n: Int) {
    var i = 0
    while true {
        o.x = make(i)
        let v = o.x
        use(v)
        other.x = nil
        if i == n { o.x = nil; return }
        i &+= 1
    }
}
f(H(), H(), 1 + CommandLine.arguments.count)
