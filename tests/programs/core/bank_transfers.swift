final class Account {
    static var nextNumber = 100
    let number: Int
    let owner: String
    private var cents: Int
    var balance: Double { Double(cents) / 100 }
    init(owner: String, cents: Int = 0) {
        self.owner = owner
        self.cents = cents
        number = Account.nextNumber
        Account.nextNumber += 1
    }
    deinit { print("closing", number, "of", owner) }
    @discardableResult
    func withdraw(_ amount: Int) -> Bool {
        guard amount <= cents else { return false }
        cents -= amount
        return true
    }
    func deposit(_ amount: Int) { cents += amount }
}
func transfer(_ amount: Int, from a: Account, to b: Account) {
    defer { print("\(a.owner)=\(a.balance) \(b.owner)=\(b.balance)") }
    if a === b { print("same account"); return }
    guard a.withdraw(amount) else { print("declined"); return }
    b.deposit(amount)
}
do {
    let ann = Account(owner: "Ann", cents: 12_345)
    let bob = Account(owner: "Bob")
    transfer(345, from: ann, to: bob)
    transfer(99_999, from: bob, to: ann)
    transfer(1, from: ann, to: ann)
    transfer(50, from: Account(owner: "Temp", cents: 75), to: bob)
    bob.withdraw(5)
}
print(Account.nextNumber)
