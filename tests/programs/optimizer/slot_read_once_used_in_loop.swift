// A value that is read once and passed on every trip must not be taken from its slot on each.

final class V { var id = 7 }
final class H { var x: V? = V() }
@inline(never) func use(_ v: V?) { print(v?.id ?? -1) }
@inline(never) func peek(_ h: H) { print(h.x == nil) }
@inline(never) func f(_ o: H, _ other: H, _ n: Int) {
    let v = o.x
    peek(o)
    for _ in 0..<n { use(v) }
    other.x = nil
    o.x = nil
}
f(H(), H(), 1 + CommandLine.arguments.count)
