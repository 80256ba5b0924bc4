// An object that only a weak variable is given dies within the write, unless a setter does the writing.
class Open { weak var guest: Guest? }
final class Closed { weak var guest: Guest? }
let open = Open(), closed = Closed()
var check: () -> Bool = { open.guest == nil }
final class Guest { deinit { print(check()) } }

open.guest = Guest()
check = { closed.guest == nil }
closed.guest = Guest()
