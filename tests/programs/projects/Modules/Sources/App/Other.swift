@testable import Core

private func helper() -> String { "Other.swift" }
private struct Local { let name = "Other.swift" }

func fromOtherFile() -> [String] { [helper(), Local().name, hidden()] }
