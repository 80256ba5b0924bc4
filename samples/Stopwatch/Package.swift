// swift-tools-version:5.9
import PackageDescription

let package = Package(
    name: "Stopwatch",
    targets: [
        .target(name: "Stopwatch", path: "Sources"),
        .testTarget(name: "StopwatchTests", dependencies: ["Stopwatch"], path: "Tests"),
    ]
)
