// Input that descends is reversed, unless it has ties, whose order must stay.

let strict = Array((0..<31).reversed())
print(strict.sorted(), (strict + [40]).sorted().suffix(2))
print(strict.sorted { $0 / 2 < $1 / 2 })
