func g(_ s: AsyncStream<Int>) async {
    for n in s { print(n) }
}
