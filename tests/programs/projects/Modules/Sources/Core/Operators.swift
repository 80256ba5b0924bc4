precedencegroup PowerPrecedence { higherThan: MultiplicationPrecedence  associativity: right }
infix operator ** : PowerPrecedence
