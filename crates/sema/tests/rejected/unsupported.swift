// Valid Swift outside the subset.
import Foundation
class A {}
let v = UIView()
print(_getRetainCount(A()))
let p: UnsafeMutablePointer<Int>
let now = Date()
struct User: Codable {}
_ = "text".range(of: "T", options: .caseInsensitive)
_ = "text".data(using: .utf8)
let path = \String.count
