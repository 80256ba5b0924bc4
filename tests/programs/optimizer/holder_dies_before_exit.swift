// The holder dies, with its field intact, before the field's value is used on a path that never returns.

import Foundation
final class V { var id = 7 }
final class H { var x: V? = V(); deinit { print("H dies", x == nil) } }
@inline(never) func use(_ v: V?) { print("use") }
@inline(never) func make() -> H { H() }
@inline(never) func f(_ other: H) {
    other.x = nil
    let v = make().x
    print("after")
    use(v)
    exit(0)
}
f(H())
