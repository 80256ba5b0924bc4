// How dates, data and URLs are coded. Each asks a JSON coder for its strategy, so that a program that codes none of
// them compiles none of this.

extension Date: Codable {
    func encode(to encoder: any Encoder) throws {
        switch (encoder as? _JSONEncoder)?.options.dateEncodingStrategy ?? .deferredToDate {
        case .deferredToDate: try timeIntervalSinceReferenceDate.encode(to: encoder)
        case .secondsSince1970: try timeIntervalSince1970.encode(to: encoder)
        case .millisecondsSince1970: try (timeIntervalSince1970 * 1000).encode(to: encoder)
        case .iso8601: try ISO8601Format().encode(to: encoder)
        case .custom(let encode): try encode(self, encoder)
        }
    }

    init(from decoder: any Decoder) throws {
        switch (decoder as? _JSONDecoder)?.options.dateDecodingStrategy ?? .deferredToDate {
        case .deferredToDate: self = Date(timeIntervalSinceReferenceDate: try Double(from: decoder))
        case .secondsSince1970: self = Date(timeIntervalSince1970: try Double(from: decoder))
        case .millisecondsSince1970: self = Date(timeIntervalSince1970: try Double(from: decoder) / 1000)
        case .custom(let decode): self = try decode(decoder)
        case .iso8601:
            self = try _decodeText(from: decoder, or: "Expected date string to be ISO8601-formatted.") {
                ISO8601DateFormatter().date(from: $0)
            }
        }
    }
}

extension Data: Codable {
    func encode(to encoder: any Encoder) throws {
        switch (encoder as? _JSONEncoder)?.options.dataEncodingStrategy ?? .deferredToData {
        case .deferredToData: try _toArray().encode(to: encoder)
        case .base64: try base64EncodedString().encode(to: encoder)
        case .custom(let encode): try encode(self, encoder)
        }
    }

    init(from decoder: any Decoder) throws {
        switch (decoder as? _JSONDecoder)?.options.dataDecodingStrategy ?? .deferredToData {
        case .deferredToData: self = Data(try Array<UInt8>(from: decoder))
        case .base64: self = try _decodeText(from: decoder, or: "Encountered Data is not valid Base64.") {
            Data(base64Encoded: $0)
        }
        case .custom(let decode): self = try decode(decoder)
        }
    }
}

extension URL: Codable {
    enum CodingKeys: CodingKey { case base, relative }

    func encode(to encoder: any Encoder) throws {
        if encoder is _JSONEncoder { return try absoluteString.encode(to: encoder) }
        var container: KeyedEncodingContainer<CodingKeys> = encoder.container(keyedBy: CodingKeys.self)
        try container.encode(relativeString, forKey: .relative)
        try container.encodeIfPresent(baseURL, forKey: .base)
    }

    init(from decoder: any Decoder) throws {
        var (text, base): (any Decoder, URL?) = (decoder, nil)
        if !(decoder is _JSONDecoder) {
            let container: KeyedDecodingContainer<CodingKeys> = try decoder.container(keyedBy: CodingKeys.self)
            text = try container.superDecoder(forKey: .relative)
            base = try container.decodeIfPresent(URL.self, forKey: .base)
        }
        self = try _decodeText(from: text, or: "Invalid URL string.") { URL(string: $0, relativeTo: base) }
    }
}

func _decodeText<T>(from decoder: any Decoder, or complaint: String, _ read: (String) -> T?) throws -> T {
    guard let value = read(try String(from: decoder)) else {
        throw DecodingError._corrupted(decoder.codingPath, complaint)
    }
    return value
}
