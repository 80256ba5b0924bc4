// Optionals, results, error descriptions and object identity.
import Foundation

enum Failure: Error, Equatable { case empty, bad(String) }
struct Readable: LocalizedError { var errorDescription: String? { "something readable" } }

func parse(_ text: String) throws -> Int {
    guard let value = Int(text) else { throw Failure.bad(text) }
    return value
}

let some: Int? = 4, none: Int? = nil
print(some.map { $0 * 2 } as Any, none.map { $0 * 2 } as Any, some.flatMap { $0 > 9 ? $0 : nil } as Any, some == 4, none ?? some ?? 0)
let good: Result<Int, Failure> = .success(2)
print(good.map { $0 + 1 }, good.flatMap { _ in Result<Int, Failure>.failure(.empty) }, good == .success(2))
print(Result { try parse("x") }, (try? Result { try parse("8") }.get()) as Any)
let error: Error = Readable()
print(error.localizedDescription)

final class Node: NSObject, Identifiable {}
let a = Node(), b = Node()
print(a == a, a == b, Set([a, b, a]).count, a.id == ObjectIdentifier(a), ObjectIdentifier(a) == ObjectIdentifier(b))
print(type(of: a) == Node.self, ObjectIdentifier(Int.self) == ObjectIdentifier(String.self))
