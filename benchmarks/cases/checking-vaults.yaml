# True facts about each vault's subject: subject | predicate | object | since | until.
vault-logseq-docs:
  - Logseq | written in | ClojureScript
  - Logseq | uses | DataScript
  - Logseq | supports | Markdown
  - Logseq | supports | Org
  - Logseq | licence | AGPL
  - Logseq | is | open source
  - Logseq | founded by | Tienson Qin
  - Zotero | is | a reference manager
  - Excalidraw | is | a drawing tool
vault-rust-rfcs:
  - Rust | is | a programming language
  - Rust | uses | LLVM
  - Rust | released | 2015-05-15
  - Cargo | is | a package manager
  - Cargo | written in | Rust
  - Cargo | uses | TOML
  - Clippy | is | a linter
  - Miri | is | an interpreter
  - rustdoc | written in | Rust
  - crates.io | owned by | Rust Foundation
  - Niko Matsakis | member of | language team
vault-eips:
  - Ethereum | uses | proof of work | 2015-07-30 | 2022-09-15
  - Ethereum | uses | proof of stake | 2022-09-15
  - Ethereum | launched | 2015-07-30
  - Ethereum | founded by | Vitalik Buterin
  - mainnet | chain id | 1
  - Sepolia | chain id | 11155111
  - Geth | written in | Go
  - Besu | written in | Java
  - Solidity | is | a programming language
vault-tldr:
  - Git | written in | C
  - Git | created by | Linus Torvalds
  - Docker | written in | Go
  - Kubernetes | written in | Go
  - PostgreSQL | port | 5432
  - Redis | port | 6379
  - SSH | port | 22
  - Python | is | a programming language
  - Debian | uses | APT
