// What a pointer parameter takes: a variable, an array, a string, or another pointer.
import Foundation

func sum(_ values: UnsafePointer<Int>, _ count: Int) -> Int { (0..<count).reduce(0) { $0 + values[$1] } }
func fill(_ values: UnsafeMutablePointer<Int>?, _ count: Int) { values?.update(repeating: count, count: count) }
func first<T>(_ values: UnsafePointer<T>) -> T { values.pointee }
func byte(_ memory: UnsafeRawPointer?) -> UInt8? { memory?.load(as: UInt8.self) }
func length(_ text: UnsafePointer<UInt8>) -> Int { (0...).first { text[$0] == 0 }! }
func grow(_ array: UnsafeMutablePointer<[Int]>) { array.pointee.append(0) }
func address(_ memory: UnsafeRawPointer) -> Int { Int(bitPattern: memory) }
struct Point { var x = 0, y = 0; var scaled: Int { get { x * 10 } set { x = newValue / 10 } } }
final class Holder { var point = Point() }
func add(_ value: UnsafeMutablePointer<Int>, _ amount: Int) { value.pointee += amount }

var numbers = [1, 2, 3], single = 5
let kept = numbers
print(address(numbers) == address(kept), sum(numbers, 3), sum(&numbers, 2), sum([4, 5], 2), sum(&single, 1))
fill(&numbers, numbers.count)
fill(&single, 1)
fill(nil, 0)
grow(&numbers)
print(numbers, kept, single, first(numbers), first(&single), first(["a"]))
print(byte(&single) as Any, byte([UInt8(7)]) as Any, byte("A") as Any, byte(nil) as Any, length("héllo"))

let holder = Holder()
add(&holder.point.y, holder.point.y + 2)
add(&holder.point.scaled, 30)
add(&numbers[3], 8)
print(holder.point, numbers)

let memory = UnsafeMutablePointer<Int>.allocate(capacity: 4)
memory.initialize(from: numbers, count: 4)
let optional: UnsafeMutablePointer<Int>? = memory
print(sum(memory, 4), byte(memory) as Any, byte(optional) as Any, first(memory + 3))
memset(memory, 0, 8)
memcpy(&numbers, memory, 16)
var word: UInt32 = 0
memcpy(&word, [1, 1, 0, 0] as [UInt8], 4)
print(numbers, word)
memory.deallocate()

let copy = strdup("text")
print(String(cString: copy!), strlen(copy!), strlen("four"), strcmp(copy!, "text"))
free(copy)
