// swift-tools-version:5.9
import PackageDescription

let layers = ["Core", "Shapes"]
let package = Package(name: "Modules", dependencies: [.package(path: "Vendor/units")])
for (index, layer) in layers.enumerated() {
    package.targets.append(.target(name: layer, dependencies: layers[..<index].map { .target(name: $0) }))
}
package.targets += [
    .executableTarget(
        name: "App",
        dependencies: ["Shapes", .product(name: "Units", package: "units")],
        swiftSettings: [.unsafeFlags(["-DLOUD"]), .enableUpcomingFeature("ConciseMagicFile")])
]
