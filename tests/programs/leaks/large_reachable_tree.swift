// A tree that a global holds to the end, which is no leak. The argument is its size.
// sizes: 100 1000000

final class Tree {
    let left: Tree?
    let right: Tree?
    init(_ left: Tree?, _ right: Tree?) {
        self.left = left
        self.right = right
    }
}

func grow(_ size: Int) -> Tree? {
    if size == 0 { return nil }
    return Tree(grow(size / 2), grow(size - 1 - size / 2))
}

let tree = grow(Int(CommandLine.arguments[1])!)
print(tree != nil)
