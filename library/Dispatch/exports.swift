// The modules that come with Dispatch.

@_exported import Glibc
