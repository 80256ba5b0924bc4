// What `localizedDescription` says of an error that does not describe itself.
import Foundation

enum Mixed: Error { case first, coded(Int), last, named(String), empty(Void) }
enum Status: Int, Error { case missing = 404, refused }
enum Word: String, Error { case one, two, three }
struct Plain: Error {}
enum Explained: LocalizedError {
    case quota
    var failureReason: String? { "The disk is full." }
}
let errors: [Error] = [
    Mixed.first, Mixed.coded(9), Mixed.last, Mixed.named(""), Mixed.empty(()), Status.refused, Word.three, Plain(), Explained.quota,
]
for error in errors { print(error.localizedDescription) }
func report<E: Error>(_ error: E) { print(error.localizedDescription) }
report(errors[0])
report(Word.one)
