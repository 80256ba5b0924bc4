// swift-tools-version:5.0
fatalError("a version-specific manifest replaces this one")
