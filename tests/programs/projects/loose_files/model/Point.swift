struct Point {
    let x: Int
    private var scale: Int { 2 }
}

extension Point {
    var twice: Int { x * scale }
}
