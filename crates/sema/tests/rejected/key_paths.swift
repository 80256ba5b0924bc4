struct Point { let x = 1; var y = 2; func sum() -> Int { x + y }; subscript(make: () -> Int) -> Int { make() } }
@dynamicMemberLookup struct Boxed {
    var point = Point()
    subscript<T>(dynamicMember path: KeyPath<Point, T>) -> T { point[keyPath: path] }
}
func mistakes(point: Point) {
    let _: WritableKeyPath<Point, Int> = \.x
    let _: KeyPath<Point, String> = \.y
    let _: Int = \Point.y
    _ = \Point.sum
    _ = \Point.z
    _ = \.y
    _ = \Point.[{ 1 }]
    _ = Boxed().z
    point[keyPath: \.y] = 1
}
