import Foundation
enum APIError: Error { case offline, status(code: Int), decoding(underlying: Error) }
extension APIError: LocalizedError {
    var errorDescription: String? { switch self { case .offline: return "You are offline"; default: return nil } }
}
struct ParseError: Error { let field: String }
struct User: Identifiable { let id: Int; let name: String }
protocol Service { func get(_ path: String, completion: @escaping (Result<String, APIError>) -> Void) }
struct Mock: Service {
    let replies: [String: String]
    func get(_ path: String, completion: @escaping (Result<String, APIError>) -> Void) {
        if path.isEmpty { return completion(.failure(.offline)) }
        completion(replies[path].map(Result.success) ?? .failure(.status(code: 404)))
    }
}
func decode(_ s: String) throws -> User {
    let parts = s.split(separator: ":")
    guard parts.count == 2, let id = Int(parts[0]) else { throw ParseError(field: "id") }
    return User(id: id, name: .init(parts[1]))
}
let api: Service = Mock(replies: ["/1": "1:Ann", "/2": "oops"])
for path in ["/1", "/2", "/3", ""] {
    api.get(path) { result in
        let user = result.flatMap { body in Result { try decode(body) }.mapError(APIError.decoding) }
        switch user {
        case .success(let u): print(u)
        case .failure(.status(400..<500)): print("client error")
        case .failure(.offline): print(APIError.offline.localizedDescription)
        case .failure(let e): print(e)
        }
        print((try? user.get())?.id ?? -1)
    }
}
