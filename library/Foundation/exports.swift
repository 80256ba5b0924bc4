// The modules that come with Foundation.

@_exported import Dispatch
@_exported import Glibc
