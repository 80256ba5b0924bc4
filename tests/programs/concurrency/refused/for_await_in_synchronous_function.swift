func g(_ s: AsyncStream<Int>) {
    for await n in s { print(n) }
}
