// `NumberFormatter` in the English locales.
import Foundation

let values: [NSNumber] = [0, 7, -1234, 0.5, 2.5, 0.125, -0.004, 1234567.891, 2.675, 0.575, 1e21, 9_007_199_254_740_993, NSNumber(value: Float(0.1))]
func show(_ change: (NumberFormatter) -> Void) {
    let formatter = NumberFormatter()
    change(formatter)
    print(values.map { formatter.string(from: $0)! }.joined(separator: " | "))
}
print(Locale.current.identifier, Locale(identifier: "en_US").identifier)
for locale in [Locale.current, Locale(identifier: "en_US"), Locale(identifier: "en_GB"), Locale(identifier: "en_US_POSIX")] {
    for style in [NumberFormatter.Style.none, .decimal, .currency, .percent] {
        show { ($0.locale, $0.numberStyle) = (locale, style) }
    }
}
show { $0.maximumFractionDigits = 2 }
show { $0.minimumFractionDigits = 2 }
show { ($0.minimumFractionDigits, $0.maximumFractionDigits) = (3, 1) }
show { ($0.maximumFractionDigits, $0.minimumFractionDigits) = (1, 3) }
show { ($0.minimumIntegerDigits, $0.usesGroupingSeparator) = (5, true) }
show { ($0.minimumIntegerDigits, $0.maximumFractionDigits) = (0, 2) }
show { ($0.numberStyle, $0.minimumIntegerDigits) = (.decimal, 0) }
show { ($0.numberStyle, $0.groupingSeparator, $0.decimalSeparator) = (.decimal, ".", ",") }
show { ($0.numberStyle, $0.usesGroupingSeparator) = (.decimal, false) }
show { ($0.numberStyle, $0.groupingSize) = (.decimal, 2) }
show { ($0.maximumFractionDigits, $0.numberStyle, $0.currencySymbol) = (0, .currency, "€") }
show { ($0.numberStyle, $0.currencySymbol) = (.currency, "Rs") }
show { ($0.numberStyle, $0.groupingSeparator, $0.decimalSeparator) = (.currency, "_", ";") }
for mode in [NumberFormatter.RoundingMode.ceiling, .floor, .down, .up, .halfEven, .halfDown, .halfUp] {
    show { ($0.maximumFractionDigits, $0.roundingMode) = (2, mode) }
}
let ordinal = NumberFormatter()
ordinal.numberStyle = .ordinal
print([0, 1, 2, 3, 4, 11, 12, 13, 21, 112, -1022].map { ordinal.string(from: $0)! })
let words = NumberFormatter()
words.numberStyle = .spellOut
for value: NSNumber in [0, 13, 40, 42, 100, 101, -1234, 1_000_001, 3.14, 999_000_000_000_017] { print(words.string(from: value)!) }
for style in [NumberFormatter.Style.none, .decimal, .currency, .percent, .spellOut] {
    let formatter = NumberFormatter()
    formatter.numberStyle = style
    print(formatter.minimumIntegerDigits, formatter.minimumFractionDigits, formatter.maximumFractionDigits, formatter.usesGroupingSeparator, formatter.groupingSize)
    print([Double.nan, .infinity, -.infinity].map { formatter.string(for: $0) }, formatter.string(for: "x") as Any, formatter.string(for: 112) as Any)
}
