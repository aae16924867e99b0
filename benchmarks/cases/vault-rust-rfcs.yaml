# Model-labelled: a model wrote these questions and chose the notes that answer them.
cases:
  - query: borrows should end at their last use, not at the end of the scope
    expect: [2094-nll.md]
  - query: bind a pattern or return early
    expect: [3137-let-else.md]
  - query: threads that can borrow from the parent's stack
    expect: [3151-scoped-threads.md]
  - query: put a variable's name straight into the braces of a format string
    expect: [2795-format-args-implicit-identifiers.md]
  - query: closures should capture only the fields they use
    expect: [2229-capture-disjoint-fields.md]
  - query: value that must never be moved in memory
    expect: [2349-pin.md]
  - query: stop the optimiser from removing code under benchmark
    expect: [2360-bench-black-box.md]
  - query: quick print debugging with file and line
    expect: [2361-dbg-macro.md]
  - query: use a keyword as a variable name
    expect: [2151-raw-identifiers.md]
  - query: variable names in languages other than English
    expect: [2457-non-ascii-idents.md]
  - query: declare a dependency's version once for the whole workspace
    expect: [2906-cargo-workspace-deduplicate.md]
  - query: faster registry updates without cloning a git repository
    expect: [2789-sparse-index.md]
  - query: remove my home directory from the compiled binary
    expect: [3127-trim-paths.md]
  - query: single-file programs with their dependencies inline
    expect: [3424-cargo-script.md, 3502-cargo-script.md, 3503-frontmatter.md]
  - query: publish from CI without a long-lived token
    expect: [3691-trusted-publishing-cratesio.md]
  - query: null-terminated string literals
    expect: [3348-c-str-literal.md]
  - query: half precision floats
    expect: [3453-f16-and-f128.md]
  - query: pick dependency versions that work with my old compiler
    expect: [3537-msrv-resolver.md]
  - query: write iterators with yield
    expect: [3513-gen-blocks.md]
  - query: what must a platform do to be officially supported
    expect: [2803-target-tier-policy.md]
  - query: report the caller's location when unwrap panics
    expect: [2091-inline-semantic.md]
  - query: initialise a global on first use
    expect: [2788-standard-lazy-types.md]
  - query: swap two variables with a tuple assignment
    expect: [2909-destructuring-assignment.md]
  - query: who governs the project after the core team
    expect: [3392-leadership-council.md]
  - query: can an author delete a published crate
    expect: [3660-crates-io-crate-deletions.md]
  - query: owned and borrowed file descriptors
    expect: [3128-io-safety.md]
  - query: exceptions crossing the boundary to C++
    expect: [2945-c-unwind-abi.md, 2797-project-ffi-unwind.md]
  - query: convert a trait object to its supertrait
    expect: [3324-dyn-upcasting.md]
  - query: remainder that is never negative
    expect: [2169-euclidean-modulo.md]
  - query: overload the question mark operator for my own type
    expect: [3058-try-trait-v2.md]
