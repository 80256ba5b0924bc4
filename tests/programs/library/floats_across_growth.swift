// Floats that are live while an array grows or is copied must keep their values.

func orbit(_ start: [Double], steps: Int) -> [Double] {
    var (a, b, c, d, e, f) = (1.0, 2.0, 3.0, 4.0, 5.0, 6.0)
    var (g, h): (Float, Float) = (0.5, 0.25)
    var cells = start, history: [[Double]] = [], seen: [Int: Float] = [:]
    for step in 0..<steps {
        let old = cells[step % cells.count]
        cells[step % cells.count] = (a + b * c - old) / 8
        cells.append(d - e / f)
        if step % 7 == 0 { history.append(cells) }
        seen[step] = g
        (a, b, c, d, e, f) = (b, c, d, e, (f + old) / 2, a + Double(g) + Double(256 << (step % 3 - 5)))
        (g, h) = (h, g + 0.125)
    }
    return [a, b, c, d, e, f, Double(g + h + seen[steps / 2]!), cells.reduce(0, +), history[1].reduce(0, +)]
}
print(orbit([1.5, -2.25], steps: 40))
