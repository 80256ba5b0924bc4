// Tellers move money between accounts that are actors, and tell one ledger of each transfer.
// sizes: 1000 250000
// subset: threads

actor Ledger {
    private(set) var transfers = 0
    private(set) var volume = 0

    func record(_ amount: Int) {
        transfers += 1
        volume += amount
    }
}

actor Account {
    private(set) var balance = 0

    func deposit(_ amount: Int) { balance += amount }

    func transfer(_ amount: Int, to other: Account, ledger: Ledger) async {
        balance -= amount
        await other.deposit(amount)
        await ledger.record(amount)
    }
}

func teller(_ seed: Int, transfers: Int, accounts: [Account], ledger: Ledger) async {
    var state = seed
    for _ in 0..<transfers {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        let (from, to, amount) = ((state >> 33) & 63, (state >> 43) & 63, (state >> 53) & 127)
        await accounts[from].transfer(amount, to: accounts[to], ledger: ledger)
    }
}

func run(transfers: Int) async {
    let (accounts, ledger) = ((0..<64).map { _ in Account() }, Ledger())
    await withTaskGroup(of: Void.self) { group in
        for seed in 1...8 { group.addTask { await teller(seed, transfers: transfers, accounts: accounts, ledger: ledger) } }
    }
    var checksum = 0
    for account in accounts { checksum = checksum &* 31 &+ (await account.balance) }
    print(await ledger.transfers, await ledger.volume, checksum)
}

await run(transfers: CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 1000)
