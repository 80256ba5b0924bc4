// Valid Swift outside the subset. Each missing thing gets one error, and nothing follows from it.
import Foundation
class A {}
print(_getRetainCount(A()))
let formatter: ByteCountFormatter = ByteCountFormatter()
struct Archive<T: NSSecureCoding & Equatable> { func same(_ a: T, _ b: T) -> Bool { a == b } }
let child = fork()
_ = "text".fastestEncoding
_ = "text".lowercased(with: nil)
let options: String.EnumerationOptions? = nil
