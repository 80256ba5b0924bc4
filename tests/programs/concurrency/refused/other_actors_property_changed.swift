actor A {
    var list = [0]
    func copy(to other: A) {
        other.list.append(1)
    }
}
