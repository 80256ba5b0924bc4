// A loop's cursor starts in one of two objects that may each be found or new, and then moves on to newer ones.

final class N { let id: Int; let next: N?; init(_ id: Int, _ next: N?) { self.id = id; self.next = next } }
final class Box { let a: N? = N(1, nil); let b: N? = nil }
@inline(never) func pick(_ a: N, _ b: N, _ c: Bool) -> N { c ? a : b }
@inline(never) func fresh(_ i: Int) -> N { N(i, N(i + 100, N(i + 200, nil))) }
@inline(never) func f(_ box: Box, _ n: Int) {
    let a = box.a ?? fresh(10)
    let b = box.b ?? fresh(20)
    var cur = pick(a, b, n > 100)
    var i = 0
    while i < n {
        i += 1
        print(cur.id)
        if let next = cur.next { cur = next; continue }
        cur = fresh(i)
    }
}
f(Box(), 7 + CommandLine.arguments.count)
