class B {}
actor A: B {}
