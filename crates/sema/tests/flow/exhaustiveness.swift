enum Light { case red, amber, green }
indirect enum Tree { case leaf, node(Tree, Int, Tree) }
class Animal {}
final class Dog: Animal {}

func missing(_ light: Light, _ tree: Tree, _ flag: Bool?, _ n: Int, _ animal: Animal) {
    switch light { case .red: break } // error: it misses '.amber', '.green'
    switch light { case .red, .amber: break; case .green where n > 0: break } // error: it misses '.green'
    switch tree { case .leaf, .node(.leaf, _, _): break } // error: it misses '.node(.node(_, _, _), _, _)'
    switch flag { case true?, nil: break } // error: it misses '.some(false)'
    switch (light, flag) { case (.red, _), (_, .some), (.green, nil): break } // error: it misses '(.amber, nil)'
    switch n { case ..<0, 0, 1...: break } // error: switch must be exhaustive
    switch animal { case is Dog: break } // error: switch must be exhaustive
}

func complete(_ light: Light?, _ a: Bool, _ result: Result<Int, Never>, _ n: Int, _ dog: Dog) {
    switch light { case .red, .amber?, .some(Light.green), .none: break }
    switch (a, a) { case (true, true), (false, _), (_, false): break }
    switch result { case .success: break }
    switch (n, n) { case (0, _): break; case let (x, y): print(x, y) }
    switch dog { case let animal as Animal: print(animal) }
}

func absurd(_ never: Never) -> Int { switch never {} }
