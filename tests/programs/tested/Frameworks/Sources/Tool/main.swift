print(half(of: 8) ?? 0)
