func gcd(_ a: Int, _ b: Int) -> Int { b == 0 ? abs(a) : gcd(b, a % b) }
func power(_ base: Int, _ exponent: Int, modulo m: Int = 1_000_000_007) -> Int {
    var (result, b, e) = (1, base % m, exponent)
    while e > 0 {
        if e & 1 == 1 { result = result * b % m }
        b = b * b % m
        e >>= 1
    }
    return result
}
func primes(upTo n: Int) -> [Int] {
    var sieve = [Bool](repeating: true, count: n + 1)
    var found = [Int]()
    for i in 2...n where sieve[i] {
        found.append(i)
        for j in stride(from: i * i, through: n, by: i) { sieve[j] = false }
    }
    return found
}
func divide(_ a: Int, by b: Int) -> (quotient: Int, remainder: Int) { (a / b, a % b) }
print(gcd(84, -36), power(2, 100), power(3, 5, modulo: 7))
print(primes(upTo: 50))
print(divide(-17, by: 5), divide(17, by: 5).remainder)
var hash = 5381
for i in 0..<40 { hash = (hash << 5) &+ hash ^ i }
print(hash, ~hash & 0xFF, Int.max &+ 1 == Int.min, 0b1010 | 0o7)
var root = 10.0
var rounds = 0
repeat {
    root = (root + 2 / root) / 2
    rounds += 1
} while abs(root * root - 2) > 1e-12
print(root, rounds, Int(root * 1000), 1 / 3.0, 2e20, 0.00001)
for t in stride(from: 1.0, to: 0, by: -0.25) { print(t, terminator: ";") }
print("")
