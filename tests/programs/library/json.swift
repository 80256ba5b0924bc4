// JSON's strategies and errors, and JSON without types.
import Foundation

struct Event: Codable, Equatable {
    var eventID: Int
    var myURLPath: URL?
    var startsAt: Date?
    var raw: Data?
    var weights: [Double] = []
    var tagCounts: [String: Int] = [:]
}
func text<T: Encodable>(_ value: T, _ configure: (JSONEncoder) -> Void = { _ in }) -> String {
    let encoder = JSONEncoder()
    encoder.outputFormatting = .sortedKeys
    configure(encoder)
    do { return String(decoding: try encoder.encode(value), as: UTF8.self) } catch { return "\(error)" }
}
let event = Event(eventID: 1, myURLPath: URL(string: "http://a/b"), startsAt: Date(timeIntervalSince1970: 86400), raw: Data([1]),
    weights: [1, 1e20, 1e-7, -0.0, 1e15], tagCounts: ["aKey": 1, "B": 2, "\u{1}\u{8}/": 3])
print(text(event))
print(text(event) { $0.keyEncodingStrategy = .convertToSnakeCase; $0.dateEncodingStrategy = .iso8601; $0.dataEncodingStrategy = .deferredToData })
print(text(Event(eventID: 2)) { $0.outputFormatting.insert(.prettyPrinted) }, text(Float(0.1)), text([1: UInt64.max]), text(Int?.none))
print(text([Double.nan]), text([-Float.infinity]) { $0.nonConformingFloatEncodingStrategy = .convertToString(positiveInfinity: "+", negativeInfinity: "-", nan: "?") })
print(try JSONDecoder().decode(Event.self, from: Data(text(event).utf8)) == event)

struct Person: Decodable { let firstName: String; let _lastSeen: Date; let id: UUID }
let decoder = JSONDecoder()
(decoder.keyDecodingStrategy, decoder.dateDecodingStrategy) = (.convertFromSnakeCase, .millisecondsSince1970)
print(try decoder.decode(Person.self, from: Data(#"{"first_name": "\u00e9\n", "_last_seen": 1500, "id": "0a6f52c1-93de-4b07-8c15-7e2b4d90f3a8"}"#.utf8)))

struct Row: Decodable { let a: Int8; let b: [Double]; let c: [String: Int] }
let bad = [#"{"a":"x"}"#, #"{"a":null}"#, "{}", "[]", "null", #"{"a":1.5}"#, #"{"a":300}"#, #"{"a":1.0,"b":{}}"#, #"{"a":1,"b":[null]}"#,
    #"{"a":1,"b":[true]}"#, #"{"a":1,"b":null}"#, #"{"a":1,"b":[],"c":null}"#, #"{"a":1,"b":[],"c":{"k":[]}}"#, "{", ""]
for json in bad {
    do { print(try JSONDecoder().decode(Row.self, from: Data(json.utf8))) } catch { print(error, error.localizedDescription) }
}

class Animal: Codable { var legs = 4 }
final class Bird: Animal {
    var sings = true
    enum Keys: CodingKey { case sings }
    override init() { super.init() }
    required init(from decoder: Decoder) throws {
        let container = try decoder.container(keyedBy: Keys.self)
        sings = try container.decode(Bool.self, forKey: .sings)
        try super.init(from: container.superDecoder())
    }
    override func encode(to encoder: Encoder) throws {
        var container = encoder.container(keyedBy: Keys.self)
        try container.encode(sings, forKey: .sings)
        try super.encode(to: container.superEncoder())
    }
}
print(text([Bird(), Animal()]), try JSONDecoder().decode(Bird.self, from: Data(#"{"sings":false,"super":{"legs":2}}"#.utf8)).legs)

let object = try JSONSerialization.jsonObject(with: Data(#"{"list": [1, 1.5, true, "a", null], "inner": {"k": 2}}"#.utf8)) as! [String: Any]
print(object["list"]!, (object["inner"] as? [String: Int])!, (object["list"] as! [Any]).map { $0 as? Double }, JSONSerialization.isValidJSONObject([Date()]))
print(String(decoding: try JSONSerialization.data(withJSONObject: object, options: [.sortedKeys, .prettyPrinted]), as: UTF8.self))
