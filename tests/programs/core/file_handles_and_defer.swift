class File {
    static var open = 0
    let path: String
    init(_ path: String) { self.path = path; File.open += 1; print("open", path) }
    deinit { File.open -= 1; print("close", path, "leaving", File.open) }
}
func copy(_ count: Int) -> Int {
    let log: File
    let source = File("source")
    defer { print("flush", source.path) }
    if count > 2 { log = File("long.log") } else { log = File("short.log") }
    var copied = 0
    outer: for i in 0..<count {
        let chunk = File("chunk\(i)")
        defer { copied += 1 }
        for j in 0...i {
            let lock = File("lock\(j)")
            if j == 1 { continue outer }
            if i == 2 { break outer }
            _ = (lock, chunk)
        }
    }
    defer { copied = -1 }
    print("wrote", log.path)
    return copied
}
print(copy(1))
print(copy(5))
_ = File("ignored")
print(File("measured").path.count)
withExtendedLifetime(File("held")) { print("inside", File.open) }
