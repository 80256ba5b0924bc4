// Platforms, and the oldest version of each that a package supports. Only this machine's applies, whatever its version.

enum Platform: Equatable {
    case macOS, macCatalyst, iOS, tvOS, watchOS, visionOS, driverKit, linux, windows, android, wasi, openbsd
    case custom(String)

    /// The system that the manifest runs on.
    static var _current: Platform { return CommandLine.arguments[2] == "macOS" ? .macOS : .linux }
}

struct SupportedPlatform {
    enum MacOSVersion { case v10_10, v10_11, v10_12, v10_13, v10_14, v10_15, v11, v12, v13, v14, v15 }
    enum IOSVersion { case v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18 }
    enum TVOSVersion { case v9, v10, v11, v12, v13, v14, v15, v16, v17, v18 }
    enum WatchOSVersion { case v2, v3, v4, v5, v6, v7, v8, v9, v10, v11 }
    enum MacCatalystVersion { case v13, v14, v15, v16, v17, v18 }
    enum VisionOSVersion { case v1, v2 }
    enum DriverKitVersion { case v19, v20, v21, v22, v23, v24 }

    let _platform: Platform

    static func macOS(_ version: MacOSVersion) -> Self { return Self(_platform: .macOS) }
    static func macOS(_ version: String) -> Self { return Self(_platform: .macOS) }
    static func iOS(_ version: IOSVersion) -> Self { return Self(_platform: .iOS) }
    static func iOS(_ version: String) -> Self { return Self(_platform: .iOS) }
    static func tvOS(_ version: TVOSVersion) -> Self { return Self(_platform: .tvOS) }
    static func tvOS(_ version: String) -> Self { return Self(_platform: .tvOS) }
    static func watchOS(_ version: WatchOSVersion) -> Self { return Self(_platform: .watchOS) }
    static func watchOS(_ version: String) -> Self { return Self(_platform: .watchOS) }
    static func macCatalyst(_ version: MacCatalystVersion) -> Self { return Self(_platform: .macCatalyst) }
    static func macCatalyst(_ version: String) -> Self { return Self(_platform: .macCatalyst) }
    static func visionOS(_ version: VisionOSVersion) -> Self { return Self(_platform: .visionOS) }
    static func visionOS(_ version: String) -> Self { return Self(_platform: .visionOS) }
    static func driverKit(_ version: DriverKitVersion) -> Self { return Self(_platform: .driverKit) }
    static func driverKit(_ version: String) -> Self { return Self(_platform: .driverKit) }
    static func custom(_ name: String, versionString: String) -> Self { return Self(_platform: .custom(name)) }
}
