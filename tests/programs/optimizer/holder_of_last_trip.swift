// The holder that `v` was stored in is gone by the next trip, so `v` itself keeps the object.

final class V { deinit { print("V dies") } }
final class H { var x: V? = nil; var y: V? = nil; var z: V? = nil }
@inline(never) func make() -> H { H() }
@inline(never) func f(_ first: H, _ n: Int) -> H {
    let v = V()
    if n > 5 { first.y = v } else { first.z = v }
    var i = 0
    while true {
        let h = make()
        if i == n { print("leaving"); return h }
        first.z = nil
        h.x = v
        i += 1
    }
}
_ = f(H(), CommandLine.arguments.count)
print("end")
