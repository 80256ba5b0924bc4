// `AsyncSequence`, and the operators that consume one. Here `rethrows` also passes on the errors of the sequence.

protocol AsyncIteratorProtocol<Element, _Failure> {
    associatedtype Element
    /// What `next()` throws, which the checker reads off its declaration.
    associatedtype _Failure = any Error
    mutating func next() async throws -> Element?
}

protocol AsyncSequence<Element, _Failure> {
    associatedtype Element
    associatedtype _Failure
    associatedtype AsyncIterator: AsyncIteratorProtocol
        where AsyncIterator.Element == Element, AsyncIterator._Failure == _Failure
    func makeAsyncIterator() -> AsyncIterator
}

extension AsyncSequence {
    func reduce<Result>(
        _ initialResult: Result, _ nextPartialResult: (Result, Element) async throws -> Result
    ) async rethrows -> Result {
        var result: Result = initialResult
        for try await element in self { result = try await nextPartialResult(result, element) }
        return result
    }

    func reduce<Result>(
        into initialResult: Result, _ updateAccumulatingResult: (inout Result, Element) async throws -> Void
    ) async rethrows -> Result {
        var result: Result = initialResult
        for try await element in self { try await updateAccumulatingResult(&result, element) }
        return result
    }

    func first(where predicate: (Element) async throws -> Bool) async rethrows -> Element? {
        for try await element in self {
            if try await predicate(element) { return .some(element) }
        }
        return nil
    }

    func contains(where predicate: (Element) async throws -> Bool) async rethrows -> Bool {
        return try await first(where: predicate) != nil
    }

    func allSatisfy(_ predicate: (Element) async throws -> Bool) async rethrows -> Bool {
        return try await first(where: { (element: Element) async throws -> Bool in try await !predicate(element) }) == nil
    }

    func min(by areInIncreasingOrder: (Element, Element) async throws -> Bool) async rethrows -> Element? {
        var least: Element? = nil
        for try await element in self {
            if let known = least, try await !areInIncreasingOrder(element, known) { continue }
            least = .some(element)
        }
        return least
    }

    func max(by areInIncreasingOrder: (Element, Element) async throws -> Bool) async rethrows -> Element? {
        return try await min(by: { (a: Element, b: Element) async throws -> Bool in try await areInIncreasingOrder(b, a) })
    }
}

extension AsyncSequence where Element: Equatable {
    func contains(_ search: Element) async rethrows -> Bool {
        return try await contains(where: { (element: Element) async throws -> Bool in element == search })
    }
}

extension AsyncSequence where Element: Comparable {
    func min() async rethrows -> Element? { return try await min(by: { (a: Element, b: Element) -> Bool in a < b }) }
    func max() async rethrows -> Element? { return try await max(by: { (a: Element, b: Element) -> Bool in a < b }) }
}
