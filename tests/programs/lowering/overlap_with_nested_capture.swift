// A variable that a nested function captures is checked as a whole.
func run() {
    var pair = (first: 1, second: 2)
    func addSecond(to total: inout Int) { total += pair.second }
    var other = 0
    addSecond(to: &other)
    print(other)
    addSecond(to: &pair.first)
    print(pair)
}
run()
