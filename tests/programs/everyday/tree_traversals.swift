public class TreeNode {
    public var val: Int
    public var left: TreeNode?
    public var right: TreeNode?
    public init(_ val: Int = 0, _ left: TreeNode? = nil, _ right: TreeNode? = nil) { self.val = val; self.left = left; self.right = right }
}
extension TreeNode: Hashable {
    public static func == (l: TreeNode, r: TreeNode) -> Bool { l === r }
    public func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
func build(_ a: [Int?], _ i: Int = 0) -> TreeNode? { i < a.count ? a[i].map { TreeNode($0, build(a, 2 * i + 1), build(a, 2 * i + 2)) } : nil }
func levels(_ root: TreeNode?) -> [[Int]] {
    var out = [[Int]](), row = [root].compactMap { $0 }
    while !row.isEmpty { out.append(row.map { $0.val }); row = row.flatMap { [$0.left, $0.right].compactMap { $0 } } }
    return out
}
func invert(_ n: TreeNode?) { guard let n = n else { return }; (n.left, n.right) = (n.right, n.left); invert(n.left); invert(n.right) }
func isBST(_ n: TreeNode?, _ lo: Int = .min, _ hi: Int = .max) -> Bool { n.map { lo < $0.val && $0.val < hi && isBST($0.left, lo, $0.val) && isBST($0.right, $0.val, hi) } ?? true }
let root = build([8, 3, 10, 1, 6, nil, 14])
print(levels(root), isBST(root))
invert(root)
print(levels(root).enumerated().map { $0.offset % 2 == 0 ? $0.element : $0.element.reversed() }, isBST(root))
var depth: [TreeNode: Int] = [root!: 0]
var stack = [root!]
while let n = stack.popLast() { for case let c? in [n.left, n.right] { depth[c] = depth[n]! + 1; stack.append(c) } }
print(depth.values.max() ?? 0, Array(levels(root).joined()))
