// Numbers, strings, collections and errors as Foundation's objects, and the casts between the two.
import Foundation

let values: [Any] = [1, 2.5, true, "text", UInt.max, [1, 2], ["k": 1], NSNumber(value: 2), NSNumber(value: 1.0), NSNull(), NSString(string: "s")]
for value in values {
    print(value as? NSNumber as Any, value as? Int as Any, value as? Double as Any, value as? Bool as Any, value as? String as Any,
        (value as? NSString)?.length ?? -1, (value as? NSArray)?.count ?? -1, (value as? NSDictionary)?.count ?? -1)
}
let number: NSNumber = 300
print(number.intValue, number.uint8Value, number.doubleValue, number == NSNumber(value: 300.0), Int(truncating: 2.9), Set([number, 300.0]).count)
print(NSArray(array: [1, "a"]) == NSArray(array: [1.0, "a"]), NSDictionary(dictionary: ["a": 1])["a"] as Any, number.compare(301).rawValue)

let path = NSString(string: "/usr/local/lib.tar.gz")
print(path.lastPathComponent, path.pathExtension, path.deletingLastPathComponent, path.deletingPathExtension, path.pathComponents)
print(path.appendingPathComponent("x"), path.substring(with: path.range(of: "local")), path.character(at: 1), NSString(string: " 12.5x").doubleValue)

enum Failure: Error { case plain, coded(Int) }
struct Custom: CustomNSError {
    static var errorDomain: String { "custom" }
    var errorCode: Int { 7 }
    var errorUserInfo: [String: Any] { [NSLocalizedDescriptionKey: "custom text"] }
}
for error in [NSError(domain: "own", code: 3), CocoaError(.fileReadNoSuchFile)] as [Error] {
    do { throw error } catch let bridged as NSError { print(bridged.domain, bridged.code, bridged.localizedDescription) } catch {}
}

print(Failure.plain.localizedDescription, Failure.coded(5)._code, Failure.plain._domain, Custom().localizedDescription)

final class Sheep: NSObject, NSCopying {
    let name: String
    init(_ name: String) { self.name = name }
    func copy(with zone: NSZone? = nil) -> Any { Sheep(name + "'") }
}
print((Sheep("Dolly").copy() as! Sheep).name)
let frame = CGRect(x: 1, y: 2, width: 4, height: -2)
print(frame, frame.minY, frame.contains(CGPoint(x: 2, y: 1)), frame.intersection(CGRect(x: 0, y: 0, width: 2, height: 1)), frame.insetBy(dx: 1, dy: 0).size)

final class OwnError: NSError, @unchecked Sendable {}
func attempt(_ error: Error) {
    do { throw error } catch is OwnError { print("own") } catch let other as NSError { print(other.code) }
}
attempt(NSError(domain: "d", code: 1))
attempt(OwnError(domain: "d", code: 2))
