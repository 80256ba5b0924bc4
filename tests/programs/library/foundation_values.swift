// URLs, their components, encodings of text, and whole files.
import Foundation

for text in ["a b", "http://a.b", "http://u:p@a.b:80/x/y/?q=é#f", "x/../y.tar.gz", "http://[::1]:8/z", "%zz", "http://a b/", "/a/.b"] {
    guard let url = URL(string: text) else { print(text, "is no URL"); continue }
    print(url, url.host as Any, url.user as Any, url.path, url.path(), url.pathComponents, url.pathExtension, url.query as Any)
    print(" ", url.deletingLastPathComponent(), url.appendingPathComponent("k/l m"), url.appendingPathExtension("e"), url.deletingPathExtension())
}
print(URL(fileURLWithPath: "/x/y z", isDirectory: true), URL(string: "b", relativeTo: URL(string: "http://a/c/d"))!, URL(fileURLWithPath: "/x/../y").standardizedFileURL)
var components = URLComponents()
(components.scheme, components.host, components.path) = ("https", "a.b", "/s p")
components.queryItems = [URLQueryItem(name: "q", value: "a b&c=d+é/?"), URLQueryItem(name: "n", value: nil)]
print(components.url!, components.queryItems!, components.query!, URLComponents(string: "?a=1&&b=")!.queryItems!)
components.path = "relative"
print(components.url as Any, "a b/é%".addingPercentEncoding(withAllowedCharacters: .urlPathAllowed)!, ["%41", "%4", "%FF"].map(\.removingPercentEncoding))

for encoding in [.utf16, .utf16LittleEndian, .utf32BigEndian] as [String.Encoding] {
    let data = "a😀".data(using: encoding)!
    print(Array(data), String(data: data, encoding: encoding) as Any)
}
print(String(bytes: [200], encoding: .ascii) as Any, Data(count: 60).base64EncodedString(options: [.lineLength64Characters, .endLineWithLineFeed]))
print(Date.distantPast, Date.distantFuture, Date(timeIntervalSince1970: -0.5), Date() > Date(timeIntervalSince1970: 1e9), [Data([1, 2])])

let file = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
try "première\nligne".write(to: file, atomically: true, encoding: .utf8)
print(try String(contentsOfFile: file.path, encoding: .utf8), try Data(contentsOf: file), FileManager.default.fileExists(atPath: file.path))
try FileManager.default.removeItem(at: file)
do { _ = try Data(contentsOf: file) } catch CocoaError.fileReadNoSuchFile { print("gone") }
do { try FileManager.default.removeItem(at: file) } catch { print(error, error.localizedDescription) }
