import Stopwatch
import XCTest

final class StopwatchTests: XCTestCase {
    func testStartsAtZero() {
        XCTAssertEqual(Stopwatch().seconds, 0)
    }

    func testCountsSeconds() {
        let watch = Stopwatch()
        watch.start()
        RunLoop.current.run(until: Date() + 2.5)
        XCTAssertEqual(watch.seconds, 2)
    }

    func testStops() {
        let watch = Stopwatch()
        watch.start()
        watch.stop()
        RunLoop.current.run(until: Date() + 1.5)
        XCTAssertEqual(watch.seconds, 0)
    }
}
