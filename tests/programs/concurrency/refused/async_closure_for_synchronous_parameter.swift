func f(_ n: Int) async {}
[1, 2].forEach { await f($0) }
