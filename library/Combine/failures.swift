// Operators that raise, change and recover from failures.

extension Publisher {
    /// Passes the values on, and leaves it to `end` what follows them.
    func _ending<Other: Error>(
        _ end: @escaping (Subscribers.Completion<Failure>, _Outlet<Output, Other>) -> Void
    ) -> AnyPublisher<Output, Other> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output, Other>(_connect: { outlet in outlet.forward(upstream, completion: { end($0, outlet) }) })
    }

    func mapError<E: Error>(_ transform: @escaping (Failure) -> E) -> AnyPublisher<Output, E> {
        return _ending { (completion: Subscribers.Completion<Failure>, outlet: _Outlet<Output, E>) in
            outlet.finish(completion._map(transform))
        }
    }

    func `catch`<P: Publisher>(_ handler: @escaping (Failure) -> P) -> AnyPublisher<Output, P.Failure>
    where P.Output == Output {
        return _ending { (completion: Subscribers.Completion<Failure>, outlet: _Outlet<Output, P.Failure>) in
            guard case .failure(let error) = completion else { return outlet.finish() }
            outlet.forward(handler(error).eraseToAnyPublisher(), completion: { outlet.finish($0) })
        }
    }

    func tryCatch<P: Publisher>(_ handler: @escaping (Failure) throws -> P) -> AnyPublisher<Output, any Error>
    where P.Output == Output {
        return self.catch { (failure: Failure) -> AnyPublisher<Output, any Error> in
            do { return try handler(failure)._failingWithAnyError } catch {
                return Result<Output, any Error>.failure(error).publisher
            }
        }
    }

    func replaceError(with output: Output) -> AnyPublisher<Output, Never> {
        return self.catch { (_: Failure) -> Just<Output> in Just<Output>(output) }
    }

    func retry(_ retries: Int) -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        if retries <= 0 { return upstream }
        return upstream.catch { (_: Failure) -> AnyPublisher<Output, Failure> in upstream.retry(retries - 1) }
    }

    func assertNoFailure(_ prefix: String = "") -> AnyPublisher<Output, Never> {
        return mapError { (error: Failure) -> Never in fatalError(prefix.isEmpty ? "\(error)" : "\(prefix): \(error)") }
    }

    var _failingWithAnyError: AnyPublisher<Output, any Error> {
        return mapError { (error: Failure) -> any Error in error }
    }

    func tryCompactMap<T>(_ transform: @escaping (Output) throws -> T?) -> AnyPublisher<T, any Error> {
        return _failingWithAnyError._stage { (outlet: _Outlet<T, any Error>) -> (Output) -> T? in
            return { value in
                do { return try transform(value) } catch {
                    outlet.stop(.failure(error))
                    return nil
                }
            }
        }
    }

    func tryMap<T>(_ transform: @escaping (Output) throws -> T) -> AnyPublisher<T, any Error> {
        return tryCompactMap { (value: Output) throws -> T? in Optional<T>.some(try transform(value)) }
    }

    func tryFilter(_ isIncluded: @escaping (Output) throws -> Bool) -> AnyPublisher<Output, any Error> {
        return tryCompactMap { (value: Output) throws -> Output? in
            try isIncluded(value) ? Optional<Output>.some(value) : nil
        }
    }

    func decode<Item: Decodable>(type: Item.Type, decoder: JSONDecoder) -> AnyPublisher<Item, any Error>
    where Output == Data {
        return tryMap { (data: Data) throws -> Item in try decoder.decode(type, from: data) }
    }
}

extension Publisher where Failure == Never {
    func setFailureType<E: Error>(to failureType: E.Type) -> AnyPublisher<Output, E> {
        return _ending { (_: Subscribers.Completion<Never>, outlet: _Outlet<Output, E>) in outlet.finish() }
    }
}
