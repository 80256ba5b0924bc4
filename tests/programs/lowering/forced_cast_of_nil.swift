// `as!` unwraps an optional before it casts.
let missing: Any? = nil
print("before")
print(missing as! Int)
