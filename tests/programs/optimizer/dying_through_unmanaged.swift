// An unmanaged reference reaches an object in its deinit, where a weak reference to it reads as nil.

final class Child { unowned(unsafe) var parent: Parent? = nil
  @inline(never) func bye() { parent!.report() } }
final class Parent { let child = Child(); var n = 3
  init() { child.parent = self }
  @inline(never) func report() { weak var me = self; print(me == nil ? "nil" : "alive") }
  deinit { child.bye() } }
func go() { let p = Parent(); p.report() }
go()
