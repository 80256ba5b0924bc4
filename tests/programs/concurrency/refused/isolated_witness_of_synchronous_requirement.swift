protocol P { func f() }
actor A: P { func f() {} }
