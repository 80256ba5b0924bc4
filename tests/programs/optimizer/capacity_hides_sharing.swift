// Whether a write had to copy depends on the optimiser, so the capacity must be the same either way.
func report(_ first: Int) {
    var numbers = [first]
    numbers.reserveCapacity(100)
    let copy = numbers
    print(copy.count)
    numbers[0] = 2
    print(numbers.count <= numbers.capacity)
    numbers.reserveCapacity(100)
    let second = numbers
    print(second.count)
    numbers.removeAll(keepingCapacity: true)
    print(numbers.capacity >= 100)
}
report(1)
