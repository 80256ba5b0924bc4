// Targets, and what they depend on.

final class Target {
    enum TargetType: String { case regular, executable, test, system, binary, plugin }

    var name: String
    let type: TargetType
    var dependencies: [Dependency]
    var path: String?
    var exclude: [String]
    var sources: [String]?
    var resources: [Resource]?
    var swiftSettings: [SwiftSetting]?
    var linkerSettings: [LinkerSetting]?
    var plugins: [PluginUsage]?
    var cSettings: [CSetting]? = nil
    var cxxSettings: [CXXSetting]? = nil
    let _line: Int

    var isTest: Bool { return type == .test }

    private init(
        _ name: String, _ type: TargetType, _ dependencies: [Dependency], _ path: String?, _ exclude: [String],
        _ sources: [String]?, _ resources: [Resource]?, _ swiftSettings: [SwiftSetting]?,
        _ linkerSettings: [LinkerSetting]?, _ plugins: [PluginUsage]?, _ line: Int
    ) {
        self.name = name
        self.type = type
        self.dependencies = dependencies
        self.path = path
        self.exclude = exclude
        self.sources = sources
        self.resources = resources
        self.swiftSettings = swiftSettings
        self.linkerSettings = linkerSettings
        self.plugins = plugins
        _line = line
    }

    static func target(
        name: String, dependencies: [Dependency] = [], path: String? = nil, exclude: [String] = [],
        sources: [String]? = nil, resources: [Resource]? = nil, publicHeadersPath: String? = nil,
        packageAccess: Bool = true, cSettings: [CSetting]? = nil, cxxSettings: [CXXSetting]? = nil,
        swiftSettings: [SwiftSetting]? = nil, linkerSettings: [LinkerSetting]? = nil, plugins: [PluginUsage]? = nil,
        _line: Int = #line
    ) -> Target {
        return Target(
            name, .regular, dependencies, path, exclude, sources, resources, swiftSettings, linkerSettings, plugins, _line)
    }

    static func executableTarget(
        name: String, dependencies: [Dependency] = [], path: String? = nil, exclude: [String] = [],
        sources: [String]? = nil, resources: [Resource]? = nil, publicHeadersPath: String? = nil,
        packageAccess: Bool = true, cSettings: [CSetting]? = nil, cxxSettings: [CXXSetting]? = nil,
        swiftSettings: [SwiftSetting]? = nil, linkerSettings: [LinkerSetting]? = nil, plugins: [PluginUsage]? = nil,
        _line: Int = #line
    ) -> Target {
        return Target(
            name, .executable, dependencies, path, exclude, sources, resources, swiftSettings, linkerSettings, plugins, _line)
    }

    static func testTarget(
        name: String, dependencies: [Dependency] = [], path: String? = nil, exclude: [String] = [],
        sources: [String]? = nil, resources: [Resource]? = nil,
        packageAccess: Bool = true, cSettings: [CSetting]? = nil, cxxSettings: [CXXSetting]? = nil,
        swiftSettings: [SwiftSetting]? = nil, linkerSettings: [LinkerSetting]? = nil, plugins: [PluginUsage]? = nil,
        _line: Int = #line
    ) -> Target {
        return Target(
            name, .test, dependencies, path, exclude, sources, resources, swiftSettings, linkerSettings, plugins, _line)
    }

    static func systemLibrary(
        name: String, path: String? = nil, pkgConfig: String? = nil, providers: [SystemPackageProvider]? = nil,
        _line: Int = #line
    ) -> Target {
        return Target(name, .system, [], path, [], nil, nil, nil, nil, nil, _line)
    }

    static func binaryTarget(
        name: String, path: String? = nil, url: String = "", checksum: String = "", _line: Int = #line
    ) -> Target {
        return Target(name, .binary, [], path, [], nil, nil, nil, nil, nil, _line)
    }

    static func plugin(
        name: String, capability: PluginCapability, dependencies: [Dependency] = [], path: String? = nil,
        exclude: [String] = [], sources: [String]? = nil, packageAccess: Bool = true, _line: Int = #line
    ) -> Target {
        return Target(name, .plugin, dependencies, path, exclude, sources, nil, nil, nil, nil, _line)
    }

    var _json: String {
        let settings: [SwiftSetting] = (swiftSettings ?? []).filter { $0._applies }
        return _jsonObject([
            ("name", _jsonString(name)),
            ("kind", _jsonString(type.rawValue)),
            ("dependencies", _jsonArray(dependencies.filter { $0._applies }.map { $0._json })),
            ("path", _jsonString(path)),
            ("exclude", _jsonStrings(exclude + (resources ?? []).map { $0._path })),
            ("sources", _jsonStrings(sources)),
            ("flags", _jsonStrings(settings.flatMap { $0._flags })),
            ("line", "\(_line)"),
        ])
    }
}

extension Target {
    struct Dependency: ExpressibleByStringLiteral {
        /// `target`, `product`, or `by_name` for whichever there is.
        let _kind: String
        let _name: String
        let _package: String?
        let _applies: Bool

        init(stringLiteral name: String) { self.init("by_name", name, nil, nil) }

        private init(_ kind: String, _ name: String, _ package: String?, _ condition: TargetDependencyCondition?) {
            _kind = kind
            _name = name
            _package = package
            _applies = condition?._holds ?? true
        }

        static func target(name: String, condition: TargetDependencyCondition? = nil) -> Self {
            return Self("target", name, nil, condition)
        }

        static func product(name: String, package: String? = nil, condition: TargetDependencyCondition? = nil) -> Self {
            return Self("product", name, package, condition)
        }

        static func byName(name: String, condition: TargetDependencyCondition? = nil) -> Self {
            return Self("by_name", name, nil, condition)
        }

        var _json: String {
            return _jsonObject([
                ("kind", _jsonString(_kind)), ("name", _jsonString(_name)), ("package", _jsonString(_package)),
            ])
        }
    }

    enum PluginUsage: ExpressibleByStringLiteral {
        case plugin(name: String, package: String? = nil)

        init(stringLiteral name: String) { self = .plugin(name: name, package: nil) }
    }

    enum PluginCapability {
        case buildTool(Void = ())
        case command(intent: PluginCommandIntent, permissions: [PluginPermission] = [])
    }
}

struct TargetDependencyCondition {
    let _holds: Bool

    static func when(platforms: [Platform]) -> TargetDependencyCondition? {
        return TargetDependencyCondition(_holds: platforms.contains(._current))
    }
}

enum PluginCommandIntent {
    case documentationGeneration(Void = ())
    case sourceCodeFormatting(Void = ())
    case custom(verb: String, description: String)
}

enum PluginPermission {
    case writeToPackageDirectory(reason: String)
}

struct Resource {
    enum Localization { case `default`, base }

    let _path: String

    static func process(_ path: String, localization: Localization? = nil) -> Resource { return Resource(_path: path) }
    static func copy(_ path: String) -> Resource { return Resource(_path: path) }
}
