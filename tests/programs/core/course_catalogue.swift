class Department {
    var name: String
    var courses: [Course] = []
    init(name: String) { self.name = name }
    deinit { print("department", name) }
}
class Course {
    var name: String
    unowned var department: Department
    unowned var next: Course?
    unowned(unsafe) var origin: Department
    init(name: String, in department: Department) {
        self.name = name
        self.department = department
        origin = department
    }
    deinit { print("course", name) }
    func announcer() -> () -> String { { [weak d = self.department, name] in "\(name) at \(d?.name ?? "nowhere")" } }
}
func term() -> () -> String {
    let department = Department(name: "Horticulture")
    let intro = Course(name: "Plants", in: department)
    let middle = Course(name: "Herbs", in: department)
    let last = Course(name: "Tropics", in: department)
    intro.next = middle
    middle.next = last
    department.courses = [last, intro, middle]
    var course: Course? = intro
    while let c = course { print(c.name, c.origin.name); course = c.next }
    let announce = middle.announcer()
    print(announce())
    return announce
}
print(term()())
