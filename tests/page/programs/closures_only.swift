// A cycle with no class instance on it.
func count() {
    var again: (Int) -> Void = { _ in }
    again = { if $0 > 0 { again($0 - 1) } }
    again(2)
}
count()
