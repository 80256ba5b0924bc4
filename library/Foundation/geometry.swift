typealias CGFloat = Double
typealias TimeInterval = Double
