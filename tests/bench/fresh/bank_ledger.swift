// Passes transactions through rules behind a protocol, with thrown refusals and accounts in a dictionary.
// sizes: 40000 1500000
// subset: full

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

enum Refusal: Error {
    case unknownAccount(String)
    case overdrawn(by: Int)
    case frozen(Account)
    case tooFrequent
}

final class Customer {
    let name: String
    var flags = 0

    init(name: String) { self.name = name }
}

final class Account {
    let owner: Customer
    var balance = 1000
    var isFrozen = false
    var recent: [Transfer] = []

    init(owner: Customer) { self.owner = owner }
}

struct Transfer {
    let from: String
    let to: String
    let amount: Int
    let time: Int
}

protocol Rule {
    func check(_ transfer: Transfer, from source: Account, to target: Account) throws
}

struct Overdraft: Rule {
    let limit: Int

    func check(_ transfer: Transfer, from source: Account, to target: Account) throws {
        if source.balance + limit < transfer.amount { throw Refusal.overdrawn(by: transfer.amount - source.balance) }
    }
}

struct NotFrozen: Rule {
    func check(_ transfer: Transfer, from source: Account, to target: Account) throws {
        if let frozen = [source, target].first(where: \.isFrozen) { throw Refusal.frozen(frozen) }
    }
}

final class Velocity: Rule {
    func check(_ transfer: Transfer, from source: Account, to target: Account) throws {
        guard source.recent.filter({ transfer.time - $0.time < 150 }).count < 3 else {
            source.owner.flags += 1
            source.isFrozen = source.owner.flags % 10 == 0
            throw Refusal.tooFrequent
        }
    }
}

final class Bank {
    var accounts: [String: Account] = [:]
    let rules: [any Rule] = [NotFrozen(), Overdraft(limit: 100), Velocity()]

    func account(_ number: String) throws -> Account {
        guard let account = accounts[number] else { throw Refusal.unknownAccount(number) }
        return account
    }

    func apply(_ transfer: Transfer) throws {
        let source = try account(transfer.from)
        let target = try account(transfer.to)
        for rule in rules { try rule.check(transfer, from: source, to: target) }
        source.balance -= transfer.amount
        target.balance += transfer.amount
        source.recent.append(transfer)
        if source.recent.count > 6 { source.recent.removeFirst() }
    }
}

func run(_ transfers: Int) {
    var generator = Generator(state: 37)
    let bank = Bank()
    let customers = (0..<60).map { Customer(name: "Customer number \($0)") }
    let numbers = (0..<204).map { "ACCOUNT-2000-\(1000 + $0)" }
    for number in numbers.prefix(200) { bank.accounts[number] = Account(owner: customers[generator.next(below: 60)]) }
    var refusals = [0, 0, 0, 0]
    for time in 0..<transfers {
        let (from, to) = (numbers[generator.next(below: 204)], numbers[generator.next(below: 204)])
        do {
            try bank.apply(Transfer(from: from, to: to, amount: generator.next(below: 300), time: time))
        } catch Refusal.unknownAccount {
            refusals[0] += 1
        } catch Refusal.overdrawn(let shortfall) {
            refusals[1] += shortfall
        } catch Refusal.frozen(let account) {
            account.isFrozen = false
            refusals[2] += 1
        } catch {
            refusals[3] += 1
        }
    }
    print("refusals \(refusals), richest \(bank.accounts.values.map(\.balance).max()!)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 40000)
