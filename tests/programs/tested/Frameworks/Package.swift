// swift-tools-version:5.9
import PackageDescription

// Each test's name starts with the verdict that `swift test` gives it.
let package = Package(
    name: "Frameworks",
    targets: [
        .executableTarget(name: "Tool"),
        .testTarget(name: "Cases", dependencies: ["Tool"]),
        .testTarget(name: "Macros", dependencies: ["Tool"]),
    ]
)
