func f() async -> Int { 1 }
print(1 + await f())
