// Independent mistakes, each reported once.
struct S { let a: Int; private(set) var b = 0; func f(x: Int) {} ; static func g() {} }
class A { func m() {}; final func n() {}; var p = 1 }
class B: A { override func q() {}; override func n() {} }
class Z { var x: Int }
protocol P { func f() -> Int }
struct T: P { func f() -> String { "" } }
struct H: Hashable { let a: A }
var s = S(a: 1)
s.b = 2
s.f(1)
s.g()
s.ff(x: 1)
let x: Int = "a"
let y: String = nil
var e = []
let u: Strng = ""
let arr = [1, 2].map { $0 + "a" }
if s.a { }
for i in 5 { print(i) }
func f(_ a: Int) -> Int { a = 1; return "s" }
let st: Set<A> = []
struct R { var r: R? }
class C1: C2 {}
class C2: C1 {}
typealias L = L
let o: Int? = 1
print(o + 1)
let k: Int = o
func g<T>(_ t: T) -> T.Element { t.count }
let het = [1, "a"]
if let w = s.a { print(w) }
break
"abc"[0]
Int([1])
enum E { case a }
let ee: E = .b
switch E.a { case .c: break }
let cl = { $0 }
s.a.foo().bar { $0.baz }
extension Nope { func f() { print(zz) } }
func dup() {}
func dup() {}
let q: any P = T()
print(q == q)
func neverThrows(_ body: () -> Void) rethrows {}
struct Sealed { private var secret = 1; var open: Int }
_ = Sealed(open: 2)
func keepBorrowed(_ text: borrowing String) -> String { text }
