// Build settings. Arclight builds for this machine, in the debug configuration, and only Swift.

enum BuildConfiguration { case debug, release }

struct BuildSettingCondition {
    let _holds: Bool

    static func when(platforms: [Platform]? = nil, configuration: BuildConfiguration? = nil) -> BuildSettingCondition {
        return BuildSettingCondition(_holds: (platforms?.contains(._current) ?? true) && configuration != .release)
    }
}

struct SwiftSetting {
    enum InteroperabilityMode { case C, Cxx }

    /// What `swiftc` would be given.
    let _flags: [String]
    let _applies: Bool

    static func unsafeFlags(_ flags: [String], _ condition: BuildSettingCondition? = nil) -> SwiftSetting {
        return SwiftSetting(_flags: flags, _applies: condition?._holds ?? true)
    }

    static func define(_ name: String, _ condition: BuildSettingCondition? = nil) -> SwiftSetting {
        return unsafeFlags(["-D", name], condition)
    }

    static func enableUpcomingFeature(_ name: String, _ condition: BuildSettingCondition? = nil) -> SwiftSetting {
        return unsafeFlags(["-enable-upcoming-feature", name], condition)
    }

    static func enableExperimentalFeature(_ name: String, _ condition: BuildSettingCondition? = nil) -> SwiftSetting {
        return unsafeFlags(["-enable-experimental-feature", name], condition)
    }

    static func swiftLanguageMode(_ mode: SwiftLanguageMode, _ condition: BuildSettingCondition? = nil) -> SwiftSetting {
        return unsafeFlags(["-swift-version", mode.description], condition)
    }

    static func swiftLanguageVersion(_ mode: SwiftLanguageMode, _ condition: BuildSettingCondition? = nil) -> Self {
        return swiftLanguageMode(mode, condition)
    }

    static func interoperabilityMode(_ mode: InteroperabilityMode, _ condition: BuildSettingCondition? = nil) -> Self {
        return unsafeFlags(mode == .Cxx ? ["-cxx-interoperability-mode=default"] : [], condition)
    }
}

enum SwiftLanguageMode: CustomStringConvertible {
    case v3, v4, v4_2, v5, v6
    case version(String)

    var description: String {
        switch self {
        case .v3: return "3"
        case .v4: return "4"
        case .v4_2: return "4.2"
        case .v5: return "5"
        case .v6: return "6"
        case .version(let version): return version
        }
    }
}

/// Tools version 4.0 lists language versions as numbers.
extension SwiftLanguageMode: ExpressibleByIntegerLiteral {
    init(integerLiteral version: Int) { self = .version("\(version)") }
}

typealias SwiftVersion = SwiftLanguageMode

enum CSetting {
    case headerSearchPath(String, BuildSettingCondition? = nil)
    case define(String, to: String? = nil, BuildSettingCondition? = nil)
    case unsafeFlags([String], BuildSettingCondition? = nil)
}

typealias CXXSetting = CSetting

enum LinkerSetting {
    case linkedLibrary(String, BuildSettingCondition? = nil)
    case linkedFramework(String, BuildSettingCondition? = nil)
    case unsafeFlags([String], BuildSettingCondition? = nil)
}

enum SystemPackageProvider {
    case brew([String]), apt([String]), yum([String]), nuget([String])
}

enum CLanguageStandard { case c89, c90, c99, c11, c17, c18, c2x, gnu89, gnu90, gnu99, gnu11, gnu17, gnu18, gnu2x }

enum CXXLanguageStandard {
    case cxx98, cxx03, cxx11, cxx14, cxx17, cxx1z, cxx20, cxx2b
    case gnucxx98, gnucxx03, gnucxx11, gnucxx14, gnucxx17, gnucxx1z, gnucxx20, gnucxx2b
}

struct LanguageTag: ExpressibleByStringLiteral {
    let rawValue: String

    init(stringLiteral tag: String) { rawValue = tag }
}
