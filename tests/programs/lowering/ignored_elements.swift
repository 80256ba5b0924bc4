// What a loop's pattern ignores lives as long as what it binds.
final class Token {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
func once<Element>(_ make: @escaping () -> Element) -> AnyIterator<Element> {
    var isDone = false
    return AnyIterator {
        defer { isDone = true }
        return isDone ? nil : make()
    }
}
func pair() -> (Token, Token) { (Token("left"), Token("right")) }

for _ in once({ Token("alone") }) { print("body") }
for _ in once(pair) { print("body") }
for (left, _) in once(pair) { print(left.name) }
for (_, right) in once(pair) { print(right.name) }
for (_, right) in once(pair) where right.name.isEmpty { print("never") }
for (index, _) in once({ Token("counted") }).enumerated() { print(index) }
for case _? in once({ Optional(Token("wrapped")) }) { print("body") }
enum Slot { case two(Token, Token) }
for case .two(let first, _) in once({ Slot.two(Token("first"), Token("second")) }) { print(first.name) }
