@_exported import Core

public func origin() -> String { "Shapes" }

public enum Shape: String, CaseIterable { case square, circle }

public struct Box<Content> {
    public let content: Content
    public init(_ content: Content) { self.content = content }
}
