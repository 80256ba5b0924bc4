/* A block comment, /* nested, */
   of two lines. */
final class AClassWithAVeryLongNameIndeed {}

func fill() {
    let table = ["one": AClassWithAVeryLongNameIndeed()]
    print("""
        a string of
        two lines
        """, table.count)
}
fill()
