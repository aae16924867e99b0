# Model-labelled: a model wrote these questions and chose the notes that answer them.
cases:
  - query: why can't a transaction signed for one chain be sent on another
    expect: [eip-155.md]
  - query: how big may a deployed contract be
    expect: [eip-170.md]
  - query: know a contract's address before deploying it
    expect: [eip-1014.md]
  - query: storage that is thrown away at the end of the transaction
    expect: [eip-1153.md]
  - query: how is the base fee adjusted and burned
    expect: [eip-1559.md]
  - query: first access to an account or slot costs more than later ones
    expect: [eip-2929.md]
  - query: declare up front which addresses and storage keys a transaction will touch
    expect: [eip-2930.md]
  - query: stop gas tokens by cutting refunds
    expect: [eip-3529.md]
  - query: what replaced mining
    expect: [eip-3675.md]
  - query: cheap way to put zero on the stack
    expect: [eip-3855.md]
  - query: where does on-chain randomness come from after the merge
    expect: [eip-4399.md]
  - query: may nodes stop serving blocks older than a year
    expect: [eip-4444.md]
  - query: cheap temporary data space for rollups
    expect: [eip-4844.md]
  - query: how do staking rewards get from the beacon chain to an account
    expect: [eip-4895.md]
  - query: copy a region of memory with one instruction
    expect: [eip-5656.md]
  - query: when does destroying a contract still delete its storage
    expect: [eip-6780.md]
  - query: exit a validator without its signing key
    expect: [eip-7002.md]
  - query: validators with more than 32 ETH
    expect: [eip-7251.md]
  - query: let an ordinary account act like a smart wallet
    expect: [eip-7702.md, eip-3074.md]
  - query: show users readable messages instead of hex when they sign
    expect: [eip-712.md]
  - query: how does a web page talk to a wallet
    expect: [eip-1193.md, eip-1102.md]
  - query: call another contract without letting it change state
    expect: [eip-214.md]
  - query: tell from a receipt whether a transaction failed
    expect: [eip-658.md]
  - query: pairing-friendly curve for aggregate signatures
    expect: [eip-2537.md, eip-2539.md]
  - query: read block hashes older than the last 256
    expect: [eip-2935.md, eip-210.md]
  - query: what statuses does a proposal go through
    expect: [eip-1.md]
  - query: verify passkey signatures on chain
    expect: [eip-7951.md]
  - query: nodes sample blob data rather than download all of it
    expect: [eip-7594.md]
  - query: why is bytecode starting with 0xEF refused
    expect: [eip-3541.md]
  - query: wrapper format that allows new kinds of transactions
    expect: [eip-2718.md]
