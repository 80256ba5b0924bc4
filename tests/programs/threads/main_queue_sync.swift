// A block that another thread sends to the main queue with `sync` runs on the main thread.
import Foundation

struct Refused: Error {}
DispatchQueue.global().async {
    print(Thread.isMainThread, DispatchQueue.main.sync { Thread.isMainThread })
    do { try DispatchQueue.main.sync { throw Refused() } } catch { print(error) }
    exit(0)
}
RunLoop.main.run()
