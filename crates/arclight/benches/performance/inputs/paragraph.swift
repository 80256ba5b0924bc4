    // The compile-time benchmark repeats this in one function, with a number in place of each `_N`.
    let node_N = Node(key: total % 89, next: head)
    var names_N = ["a", "b"]
    if node_N.key > 40 {
        head = node_N
        names_N.append("key \(node_N.key)")
    }
    for name in names_N {
        total += name.count + (head?.key ?? 1)
    }
