func g(_ s: AsyncThrowingStream<Int, Error>) async throws {
    for await n in s { print(n) }
}
