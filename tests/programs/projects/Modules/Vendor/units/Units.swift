public struct Size { public init() {} }

#if swift(>=5)
public let mode = "5"
#else
public let mode = "4.2"
#endif
