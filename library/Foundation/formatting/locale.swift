// `Locale`. The formatters know the conventions of a few English locales, and refuse any other.

struct Locale: Hashable {
    let identifier: String

    /// International English, which is what Linux gives a program whose environment names no language.
    static var current: Locale { return Locale(identifier: "en_001") }
    static var autoupdatingCurrent: Locale { return current }

    /// Traps for a locale that is not known.
    var _conventions: _Conventions {
        switch identifier {
        case "en_001": return .international
        case "en_US", "en-US": return .american
        case "en_US_POSIX": return .posix
        case "en_GB", "en-GB": return .british
        default: _trap("fatal", "the locale '\(identifier)' is not supported: use 'en_US', 'en_US_POSIX' or 'en_GB'")
        }
    }
}

enum _Conventions { case international, american, posix, british }
