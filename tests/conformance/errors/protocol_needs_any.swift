protocol Named { var name: String { get } }
func greet(_ someone: Named, _ other: any Equatable) {}
func same(_ values: [Equatable]) {}
