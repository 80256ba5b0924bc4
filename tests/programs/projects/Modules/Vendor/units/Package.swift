// swift-tools-version:4.2
import PackageDescription

let package = Package(
    name: "Units", products: [.library(name: "Units", targets: ["Units"])], targets: [.target(name: "Units", path: ".")])
