// When a switch lets go of its subject.
final class Token {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
enum State { case idle, one(Token), two(Token, Token), counted(Int, Token) }
func two() -> State { .two(Token("left"), Token("right")) }

print("one pattern")
switch two() { case .two: print("body"); default: break }
print("two patterns")
switch two() { case .one, .two: print("body"); default: break }
print("two patterns that bind")
switch two() { case .one(let token), .two(_, let token): print("body", token.name); default: break }
print("with a guard")
switch two() { case .idle, .two where Bool("true")!: print("body"); default: break }
print("default")
switch two() { case .idle: break; default: print("body") }
print("default after a partial match")
switch State.counted(1, Token("c")) { case .counted(0, _): break; default: print("body") }
print("falls through")
switch two() { case .two: print("first"); fallthrough; case .idle: print("second"); default: break }
print("is fallen into")
switch two() { case .idle: fallthrough; case .two: print("body"); default: break }
print("default is fallen into")
switch two() { case .idle: fallthrough; default: print("body") }
print("a variable")
var state = two()
switch state { case .one, .two: state = .idle; print("body"); default: break }
print("an object")
class Animal { deinit { print("deinit animal") } }
class Cat: Animal {}
class Dog: Animal {}
func pet() -> Animal { Dog() }
switch pet() { case is Cat, is Dog: print("body"); default: break }
switch pet() { case is Cat: break; default: print("default") }
print("a tuple")
func pair() -> (Token?, Int) { (Token("t"), 1) }
switch pair() { case (nil, _), (_, 1): print("body"); default: break }
switch pair() { case (nil, _): break; default: print("default") }
print("an expression")
let text = switch two() { case .one, .two: { print("body"); return "x" }(); default: "y" }
print("catch")
enum Failure: Error { case soft(Token), hard(Token, Token) }
func fail() throws { throw Failure.hard(Token("why"), Token("where")) }
do { try fail() } catch Failure.hard { print("body") } catch {}
do { try fail() } catch Failure.soft, Failure.hard { print("body") } catch {}
do { try fail() } catch Failure.soft(let token), Failure.hard(_, let token) { print("body", token.name) } catch {}
do { try fail() } catch Failure.hard(let token, _) { print("body", token.name) } catch {}
do { try fail() } catch is Failure { print("body") } catch {}
do { try fail() } catch _ { print("body") }
print("end")

func leave() -> String {
    for round in 0..<3 {
        switch two() {
        case .idle, .two:
            defer { print("defer", round) }
            if round == 0 { continue }
            if round == 1 { break }
            return "returned"
        default: break
        }
        print("after", round)
    }
    return "never"
}
print(leave())
