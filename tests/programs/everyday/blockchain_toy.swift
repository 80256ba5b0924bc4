func fnv(_ s: some StringProtocol) -> UInt32 { s.utf8.reduce(2_166_136_261) { ($0 ^ UInt32($1)) &* 16_777_619 } }
struct Tx: CustomStringConvertible { let from: String?, to: String, amount: Int; var description: String { "\(from ?? "mint")>\(to):\(amount)" } }
final class Block {
    let previous: Block?, txs: [Tx]
    private(set) var nonce = 0
    var hash: UInt32 { fnv("\(previous?.stored ?? 0)\(txs)\(nonce)") }
    private(set) lazy var stored = hash
    init(after previous: Block?, _ txs: Tx...) { self.previous = previous; self.txs = txs; while hash.leadingZeroBitCount < 5 { nonce += 1 } }
    var chain: UnfoldFirstSequence<Block> { sequence(first: self, next: \.previous) }
    deinit { print("orphaned", txs) }
}
let genesis = Block(after: nil, Tx(from: nil, to: "a", amount: 50))
var tips = [Block(after: genesis, Tx(from: "a", to: "b", amount: 5)), Block(after: Block(after: genesis, .init(from: "a", to: "c", amount: 9)), Tx(from: "c", to: "b", amount: 4))]
tips = [tips.max { Array($0.chain).count < Array($1.chain).count }!]
var balances = [String: Int]()
for tx in tips[0].chain.flatMap(\.txs) { balances[tx.to, default: 0] += tx.amount; if let f = tx.from { balances[f, default: 0] -= tx.amount } }
print(balances.sorted(by: <), tips[0].chain.map { ($0.nonce, String($0.stored, radix: 16)) })
