final class C: Actor {}
