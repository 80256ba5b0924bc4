import Combine

struct Oops: Error {}
let later = Future<Int, Never> { promise in Task { promise(.success(3)) } }
print(await later.value)
do { _ = try await Future<Int, Oops> { $0(.failure(Oops())) }.value } catch { print(error) }
