// The main thread is left waiting when the only job that could have woken it ends.
import Foundation

let done = DispatchSemaphore(value: 0)
DispatchQueue.global().async {
    usleep(2000)
    print("forgot to signal")
}
done.wait()
