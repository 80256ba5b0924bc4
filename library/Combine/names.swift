// The names of the operators' results, for programs that write them. Each stands for the `AnyPublisher` with the same
// values and failure, so naming a pipeline compiles no more code.

extension Publishers {
    typealias Comparison<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Drop<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias DropWhile<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Filter<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias First<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias FirstWhere<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias HandleEvents<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Last<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias LastWhere<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias PrefixWhile<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias RemoveDuplicates<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias ReplaceEmpty<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Retry<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Share<Upstream: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>

    typealias Debounce<Upstream: Publisher, Context: Scheduler> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Delay<Upstream: Publisher, Context: Scheduler> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias ReceiveOn<Upstream: Publisher, Context: Scheduler> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias SubscribeOn<Upstream: Publisher, Context: Scheduler> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Throttle<Upstream: Publisher, Context: Scheduler> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias Timeout<Upstream: Publisher, Context: Scheduler> = AnyPublisher<Upstream.Output, Upstream.Failure>

    typealias CompactMap<Upstream: Publisher, T> = AnyPublisher<T, Upstream.Failure>
    typealias Map<Upstream: Publisher, T> = AnyPublisher<T, Upstream.Failure>
    typealias MapKeyPath<Upstream: Publisher, T> = AnyPublisher<T, Upstream.Failure>
    typealias Reduce<Upstream: Publisher, T> = AnyPublisher<T, Upstream.Failure>
    typealias Scan<Upstream: Publisher, T> = AnyPublisher<T, Upstream.Failure>
    typealias AllSatisfy<Upstream: Publisher> = AnyPublisher<Bool, Upstream.Failure>
    typealias Contains<Upstream: Publisher> = AnyPublisher<Bool, Upstream.Failure>
    typealias ContainsWhere<Upstream: Publisher> = AnyPublisher<Bool, Upstream.Failure>
    typealias Collect<Upstream: Publisher> = AnyPublisher<[Upstream.Output], Upstream.Failure>
    typealias CollectByCount<Upstream: Publisher> = AnyPublisher<[Upstream.Output], Upstream.Failure>
    typealias Count<Upstream: Publisher> = AnyPublisher<Int, Upstream.Failure>
    typealias IgnoreOutput<Upstream: Publisher> = AnyPublisher<Never, Upstream.Failure>

    typealias AssertNoFailure<Upstream: Publisher> = AnyPublisher<Upstream.Output, Never>
    typealias ReplaceError<Upstream: Publisher> = AnyPublisher<Upstream.Output, Never>
    typealias MapError<Upstream: Publisher, E: Error> = AnyPublisher<Upstream.Output, E>
    typealias SetFailureType<Upstream: Publisher, E: Error> = AnyPublisher<Upstream.Output, E>
    typealias TryCompactMap<Upstream: Publisher, T> = AnyPublisher<T, any Error>
    typealias TryMap<Upstream: Publisher, T> = AnyPublisher<T, any Error>
    typealias TryFilter<Upstream: Publisher> = AnyPublisher<Upstream.Output, any Error>
    typealias TryCatch<Upstream: Publisher, New: Publisher> = AnyPublisher<Upstream.Output, any Error>
    typealias Catch<Upstream: Publisher, New: Publisher> = AnyPublisher<Upstream.Output, New.Failure>
    typealias Decode<Upstream: Publisher, T, Coder> = AnyPublisher<T, any Error>

    typealias Concatenate<Upstream: Publisher, Suffix: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias DropUntilOutput<Upstream: Publisher, Other: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias PrefixUntilOutput<Upstream: Publisher, Other: Publisher> = AnyPublisher<Upstream.Output, Upstream.Failure>
    typealias FlatMap<Inner: Publisher, Upstream: Publisher> = AnyPublisher<Inner.Output, Inner.Failure>
    typealias SwitchToLatest<Inner: Publisher, Upstream: Publisher> = AnyPublisher<Inner.Output, Inner.Failure>
    typealias Sequence<Elements: Swift.Sequence, E: Error> = AnyPublisher<Elements.Element, E>
}
