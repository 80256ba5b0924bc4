// `Package`, its products, and the description of it that Arclight reads back from a manifest's output.

final class Package {
    static var _latest: Package? = nil

    var name: String
    var defaultLocalization: LanguageTag?
    var platforms: [SupportedPlatform]?
    var pkgConfig: String?
    var providers: [SystemPackageProvider]?
    var products: [Product]
    var dependencies: [Dependency]
    var targets: [Target]
    var swiftLanguageModes: [SwiftLanguageMode]?
    var cLanguageStandard: CLanguageStandard?
    var cxxLanguageStandard: CXXLanguageStandard?

    var swiftLanguageVersions: [SwiftLanguageMode]? {
        get { return swiftLanguageModes }
        set { swiftLanguageModes = newValue }
    }

    init(
        name: String, defaultLocalization: LanguageTag? = nil, platforms: [SupportedPlatform]? = nil,
        pkgConfig: String? = nil, providers: [SystemPackageProvider]? = nil, products: [Product] = [],
        dependencies: [Dependency] = [], targets: [Target] = [], swiftLanguageVersions: [SwiftLanguageMode]? = nil,
        swiftLanguageModes: [SwiftLanguageMode]? = nil, cLanguageStandard: CLanguageStandard? = nil,
        cxxLanguageStandard: CXXLanguageStandard? = nil
    ) {
        self.name = name
        self.defaultLocalization = defaultLocalization
        self.platforms = platforms
        self.pkgConfig = pkgConfig
        self.providers = providers
        self.products = products
        self.dependencies = dependencies
        self.targets = targets
        self.swiftLanguageModes = swiftLanguageModes ?? swiftLanguageVersions
        self.cLanguageStandard = cLanguageStandard
        self.cxxLanguageStandard = cxxLanguageStandard
        Package._latest = self
    }

    /// Prints the package as one line of JSON. A manifest may go on changing it, so this runs after the manifest's end.
    static func printManifest() {
        print("")
        print(_latest?._json ?? "null")
    }

    var _json: String {
        return _jsonObject([
            ("name", _jsonString(name)),
            ("products", _jsonArray(products.map { $0._json })),
            ("dependencies", _jsonArray(dependencies.map { $0._json })),
            ("targets", _jsonArray(targets.map { $0._json })),
            ("language_modes", _jsonStrings((swiftLanguageModes ?? []).map { $0.description })),
        ])
    }
}

class Product {
    let name: String
    let _targets: [String]

    init(_name: String, targets: [String]) {
        name = _name
        _targets = targets
    }

    final class Library: Product {
        enum LibraryType: String { case `static`, dynamic }

        var targets: [String] { return _targets }
    }

    final class Executable: Product {
        var targets: [String] { return _targets }
    }

    static func library(name: String, type: Library.LibraryType? = nil, targets: [String]) -> Product {
        return Library(_name: name, targets: targets)
    }

    static func executable(name: String, targets: [String]) -> Product { return Executable(_name: name, targets: targets) }
    static func plugin(name: String, targets: [String]) -> Product { return Product(_name: name, targets: targets) }

    var _json: String { return _jsonObject([("name", _jsonString(name)), ("targets", _jsonStrings(_targets))]) }
}

/// What a manifest may know of its surroundings. A build is the same everywhere, so the environment is empty.
enum Context {
    static var packageDirectory: String { return CommandLine.arguments[1] }
    static var environment: [String: String] { return [:] }
}
