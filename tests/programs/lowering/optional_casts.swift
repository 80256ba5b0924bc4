// Casts among nested optionals: in generic code, as written, and in patterns.
func cast<A, B>(_ value: A, _: B.Type) -> B? { value as? B }
func all<A>(_ label: String, _ value: A) {
    print(label, cast(value, Int.self) as Any, cast(value, Int?.self) as Any, cast(value, Int??.self) as Any,
          cast(value, Int???.self) as Any, cast(value, String?.self) as Any, cast(value, String??.self) as Any, "|",
          cast(value, Any.self) as Any, cast(value, Any?.self) as Any, cast(value, Any??.self) as Any, cast(value, Any???.self) as Any,
          "|", cast(value, P.self) as Any, cast(value, P?.self) as Any, cast(value, AnyHashable?.self) as Any)
}
protocol P {}
extension Int: P {}
let n1: Int? = nil, n2: Int?? = nil, s2: Int?? = .some(nil), n3: Int??? = nil, s3: Int??? = .some(nil), ss3: Int??? = .some(.some(nil))
let v1: Int? = 1, v2: Int?? = 2
all("n1", n1); all("n2", n2); all("s2", s2); all("n3", n3); all("s3", s3); all("ss3", ss3); all("v1", v1); all("v2", v2)
all("any n1", n1 as Any); all("any n2", n2 as Any); all("any s2", s2 as Any); all("any s3", s3 as Any); all("any v2", v2 as Any)
all("any? n1", Optional<Any>.some(n1 as Any)); all("any? nil", Optional<Any>.none); all("any? s2", Optional<Any>.some(s2 as Any))
all("any?? ", Optional<Any?>.some(nil))
print("direct")
print((n1 as? Int??) as Any, (n2 as? Int?) as Any, (s2 as? Int?) as Any, (s2 as? Int???) as Any, (n2 as? Int???) as Any, (s3 as? Int?) as Any)
print((n1 as? String?) as Any, (n1 as? String??) as Any, (s2 as? String?) as Any,  (n2 as? String?) as Any, (s2 as? String??) as Any)
print((n1 as? Any) as Any, (s2 as? Any) as Any, (v2 as? Any) as Any, (n1 as? Any?) as Any, (s2 as? Any?) as Any, (n1 as? Any??) as Any, (v2 as? Any?) as Any)
print(n1 is Int, n1 is Int?, n1 is Any, n2 is Int?, s2 is Int?, n1 is String?, n1 is AnyObject, v1 is AnyObject, n1 is P, n1 is P?)
print((n1 as! Int??) as Any, (s2 as! Int?) as Any, (n1 as! Any?) as Any, (n1 as! Any) as Any, (v1 as! Any) as Any, (n1 as! String?) as Any, (n1 as! String??) as Any)
let o: Any? = nil, oa: Any? = .some(n1 as Any), o1: Any? = 1
print((o as? Int?) as Any, (oa as? Int?) as Any, (o as? Int??) as Any, (oa as? Int??) as Any, (o1 as? Int??) as Any, (o as? Int) as Any)
print((o as! Int?) as Any, (o as! Int??) as Any, (oa as! Int??) as Any, o is Int?, oa is Int?)
switch o { case let x as Int?: print("int?", x as Any); default: print("no") }
switch n1 { case let x as Int??: print("int??", x as Any); default: print("no") }
switch n2 { case let x as Int?: print("int?", x as Any); default: print("no") }
switch n1 { case let x as Any: print("any", x); default: print("no") }
switch v1 { case let x as Any: print("any", x); default: print("no") }
let xs: [Int?] = [1, nil]
print((xs as Any) as! [Any??], (xs as Any) as! [Int??])
print("generic")
func maybe<A, B>(_ value: A?, _: B.Type) -> B? { value as? B }
func both<A, B>(_ value: A?, _: B.Type) -> B?? { value as? B? }
print(maybe(n1, Int?.self) as Any, maybe(n1, Any.self) as Any, maybe(s2, Int?.self) as Any, both(s2, Int.self) as Any, both(n1, Int?.self) as Any)
func matches<A, B>(_ value: A?, _: B.Type) -> Bool { if case _ as B = value { return true } else { return false } }
print(matches(n1, Int?.self), matches(n1, Any.self), matches(v1, Int?.self), n1 is CustomDebugStringConvertible, (v1 as? CustomDebugStringConvertible) as Any)
protocol Wrapper {}
extension Optional: Wrapper {}
print(cast(v1, Wrapper?.self) as Any, cast(n1, Wrapper.self) as Any, (v1 as? Wrapper?) as Any, (v1 as? Wrapper) as Any, (v1 as Any) is Wrapper)
switch oa { case let x as Int?: print("int?", x as Any); default: print("no") }
switch s2 { case is Any?: print("any?"); default: print("no") }
print((n1 as AnyObject) is Int?, ((v1 as AnyObject) as? Int) as Any, cast((n1, 1), (Int??, Any).self) as Any, cast([n1], [String?].self) as Any)
