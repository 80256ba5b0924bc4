final class Storage {
    static var copies = 0
    var pixels: [Int]
    let serial: Int
    init(_ pixels: [Int]) { self.pixels = pixels; Storage.copies += 1; serial = Storage.copies }
    deinit { print("storage \(serial) freed") }
}
struct Image {
    private var storage: Storage
    init(size: Int) { storage = Storage(Array(repeating: 0, count: size)) }
    var pixels: [Int] {
        get { storage.pixels }
        set {
            if isKnownUniquelyReferenced(&storage) { storage.pixels = newValue } else { storage = Storage(newValue) }
        }
    }
    func shares(with other: Image) -> Bool { storage === other.storage }
}
func brighten(_ image: Image) -> Image {
    var image = image
    for i in image.pixels.indices { image.pixels[i] += i }
    return image
}
func main() {
    var a = Image(size: 4)
    a.pixels[0] = 9
    var b = a
    print(a.shares(with: b))
    b.pixels.append(5)
    print(a.shares(with: b), a.pixels, b.pixels)
    a = brighten(b)
    print(a.pixels, Storage.copies)
}
main()
