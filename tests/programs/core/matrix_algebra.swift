struct Matrix {
    var rows: [[Double]]
    static let identity = Matrix(rows: [[1, 0], [0, 1]])
    var trace: Double {
        var sum = 0.0
        for i in 0..<rows.count { sum += rows[i][i] }
        return sum
    }
    func times(_ other: Matrix) -> Matrix {
        var out = [[Double]](repeating: [Double](repeating: 0, count: other.rows[0].count), count: rows.count)
        for i in rows.indices { for j in other.rows[0].indices { for k in other.rows.indices {
            out[i][j] += rows[i][k] * other.rows[k][j]
        } } }
        return Matrix(rows: out)
    }
    func times(_ k: Double) -> Matrix {
        var copy = self
        for i in rows.indices { for j in rows[i].indices { copy.rows[i][j] *= k } }
        return copy
    }
    func inverse() -> Matrix? {
        let (a, b, c, d) = (rows[0][0], rows[0][1], rows[1][0], rows[1][1])
        let det = a * d - b * c
        return det == 0 ? nil : Matrix(rows: [[d, -b], [-c, a]]).times(1 / det)
    }
}
var m = Matrix.identity
for _ in 0..<10 { m = m.times(Matrix(rows: [[1, 1], [1, 0]])) }
print(m, m.trace)
print(m.inverse() as Any)
print(Matrix(rows: [[1, 2], [2, 4]]).inverse()?.trace ?? -1, m.times(0.5).rows[0])
print(min(m.trace, 3, 7.5), max(-0.5, Double(-3)))
