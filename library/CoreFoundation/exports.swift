// Programs import CoreFoundation for its clock, which Foundation has here.

@_exported import Foundation
