// The packages that a package depends on. Nothing is downloaded, so a version is accepted and not looked at.

extension Package {
    final class Dependency {
        let name: String?
        /// A path, a URL or a registry's identifier.
        let _location: String
        let _isLocal: Bool
        let _line: Int

        init(_name: String?, location: String, isLocal: Bool = false, line: Int) {
            name = _name
            _location = location
            _isLocal = isLocal
            _line = line
        }

        enum Requirement {
            case exact(Version)
            case revision(String)
            case branch(String)
        }

        var _json: String {
            return _jsonObject([
                ("name", _jsonString(name)), ("location", _jsonString(_location)), ("is_local", "\(_isLocal)"),
                ("line", "\(_line)"),
            ])
        }
    }
}

extension Package.Dependency {
    static func package(name: String? = nil, path: String, _line: Int = #line) -> Self {
        return Self(_name: name, location: path, isLocal: true, line: _line)
    }

    static func package(name: String? = nil, url: String, from: Version, _line: Int = #line) -> Self {
        return Self(_name: name, location: url, line: _line)
    }

    static func package(name: String? = nil, url: String, exact: Version, _line: Int = #line) -> Self {
        return Self(_name: name, location: url, line: _line)
    }

    static func package(name: String? = nil, url: String, branch: String, _line: Int = #line) -> Self {
        return Self(_name: name, location: url, line: _line)
    }

    static func package(name: String? = nil, url: String, revision: String, _line: Int = #line) -> Self {
        return Self(_name: name, location: url, line: _line)
    }

    static func package(name: String? = nil, url: String, _ range: Range<Version>, _line: Int = #line) -> Self {
        return Self(_name: name, location: url, line: _line)
    }

    static func package(name: String? = nil, url: String, _ range: ClosedRange<Version>, _line: Int = #line) -> Self {
        return Self(_name: name, location: url, line: _line)
    }

    static func package(name: String? = nil, url: String, _ requirement: Requirement, _line: Int = #line) -> Self {
        return Self(_name: name, location: url, line: _line)
    }

    static func package(id: String, from: Version, _line: Int = #line) -> Self {
        return Self(_name: nil, location: id, line: _line)
    }

    static func package(id: String, exact: Version, _line: Int = #line) -> Self {
        return Self(_name: nil, location: id, line: _line)
    }

    static func package(id: String, _ range: Range<Version>, _line: Int = #line) -> Self {
        return Self(_name: nil, location: id, line: _line)
    }
}

struct Version: Comparable, ExpressibleByStringLiteral, CustomStringConvertible {
    let major: Int
    let minor: Int
    let patch: Int

    init(
        _ major: Int, _ minor: Int, _ patch: Int, prereleaseIdentifiers: [String] = [],
        buildMetadataIdentifiers: [String] = []
    ) {
        self.major = major
        self.minor = minor
        self.patch = patch
    }

    init(stringLiteral text: String) {
        var numbers: [Int] = [0, 0, 0]
        var index: Int = 0
        for byte in text.utf8 {
            if byte == 0x2E && index < 2 {
                index += 1
            } else if byte >= 0x30 && byte <= 0x39 {
                numbers[index] = numbers[index] * 10 + Int(byte - 0x30)
            } else {
                break
            }
        }
        self.init(numbers[0], numbers[1], numbers[2])
    }

    var description: String { return "\(major).\(minor).\(patch)" }

    static func < (lhs: Version, rhs: Version) -> Bool {
        return (lhs.major, lhs.minor, lhs.patch) < (rhs.major, rhs.minor, rhs.patch)
    }
}

extension Range where Bound == Version {
    static func upToNextMajor(from version: Version) -> Range<Version> {
        return version..<Version(version.major + 1, 0, 0)
    }

    static func upToNextMinor(from version: Version) -> Range<Version> {
        return version..<Version(version.major, version.minor + 1, 0)
    }
}
