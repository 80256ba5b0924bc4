import Testing
@testable import Tool

extension Tag {
    @Tag static var quick: Self
}

enum Size: CaseIterable { case small, large }

actor Counter {
    var count = 0
    func next() -> Int {
        count += 1
        return count
    }
}

func expectEven(_ number: Int, sourceLocation: SourceLocation = #_sourceLocation) {
    #expect(half(of: number) != nil, "\(number) is odd", sourceLocation: sourceLocation)
}

@Test("With a title", .tags(.quick), .timeLimit(.minutes(1)), .bug("bugs/1"))
func passesWithTraits() throws {
    let two = try #require(half(of: 4))
    #expect(two == 2)
    #expect(half(of: 3) == nil)
    #expect([two].allSatisfy { $0 > 1 })
    #expect(throws: (any Error).self) { try exactHalf(of: 1) }
    #expect { try exactHalf(of: 1) } throws: { $0 as? Problem == .odd(1) }
}

@Test func passesAwaiting() async throws {
    let counter = Counter()
    #expect(await counter.next() == 1)
    await #expect(counter.next() == 2)
    try await #require(throws: Problem.odd(3)) { try await exactHalf(of: counter.next()) }
}

@Test(arguments: Size.allCases) func passesForCases(_ size: Size) { #expect(Size.allCases.contains(size)) }
@Test(arguments: [Size.small]) func passesForMembers(size: Size) { #expect(size == .small) }
@Test(arguments: [4: 2, 8: 4]) func passesForEntries(number: Int, wanted: Int) { #expect(half(of: number) == wanted) }
@Test(arguments: 1...3) func failsForOneCase(number: Int) { #expect(number != 2) }
@Test func failsInHelper() { expectEven(3) }
@Test func failsToRequire() throws { _ = try #require(half(of: 3)) }
@Test func failsByThrowing() throws { try exactHalf(of: 3) }
@Test func failsForAnotherError() { #expect(throws: Problem.negative) { try exactHalf(of: 3) } }
@Test func failsWithNoError() { #expect(throws: Problem.self) { try exactHalf(of: 2) } }
@Test func failsByRecording() { Issue.record("on purpose") }
@Test func failsUnconfirmed() async { await confirmation(expectedCount: 2) { $0() } }
@Test func passesWithKnownIssue() { withKnownIssue { expectEven(3) } }
@Test func failsWithoutKnownIssue() { withKnownIssue { expectEven(2) } }
@Test(.disabled("not today")) func skipsDisabled() { Issue.record() }
@Test(.enabled(if: half(of: 3) != nil)) func skipsUnlessEnabled() { Issue.record() }

@Suite(.disabled()) struct Off {
    struct Inner {
        @Test func skipsWithOuterSuite() { Issue.record() }
    }
}

struct Fresh {
    var numbers: [Int]

    init() async throws { numbers = [try exactHalf(of: 2)] }

    @Test(arguments: [2, 3]) mutating func passesWithNewInstance(number: Int) {
        numbers.append(number)
        #expect(numbers == [1, number])
    }

    @Test static func passesStatic() {}
}

extension Fresh {
    @Test private func passesAndLeaks() {
        let node = Node()
        node.next = node
    }
}
