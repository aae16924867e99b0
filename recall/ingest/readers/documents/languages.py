"""Which files are code, and which grammar parses them."""

import re

from recall.ingest.readers.protocol import File

PLAIN = "plain"  # code for which we have no grammar

_SUFFIXES = {
    "bash": "sh bash zsh ksh bats",
    "c": "c",
    "c_sharp": "cs csx",
    "cpp": "h cc cpp cxx c++ hh hpp hxx cu cuh ino",
    "go": "go",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "kotlin": "kt kts",
    "php": "php phtml",
    "python": "py pyi pyw",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    PLAIN: """asm astro awk bat bazel bzl cfg clj cljc cljs cmake cmd conf cr css cue d dart
        dockerfile edn el elm erb erl ex exs f90 fish fs glsl gql gradle graphql groovy hcl hrl hs
        ini j2 jinja jl less lisp lua m mk ml mli mm nim nix pas pl pm properties proto ps1 psm1
        pxd pyx r rkt s sass sbt scala scm scss service sol sql sv svelte tcl tex tf thrift toml v
        vb vhd vim vue xml yaml yml zig""",
}
_BY_SUFFIX = {f".{it}": language for language, all_ in _SUFFIXES.items() for it in all_.split()}
_BY_NAME = {
    **dict.fromkeys(("gemfile", "rakefile", "podfile", "vagrantfile", "brewfile"), "ruby"),
    **dict.fromkeys(("makefile", "gnumakefile", "justfile", "jenkinsfile", "procfile"), PLAIN),
    **dict.fromkeys(("dockerfile", "containerfile", "cmakelists.txt", "go.mod"), PLAIN),
}
_VARIANT = re.compile(r"(?:dockerfile|containerfile|makefile)\.(?:am|in|dev|prod|test|ci|local)")
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#![ \t]*/(.*)")
_INTERPRETER = re.compile(rb"\b(python|node|deno|bun|ruby|php|(?:ba|z|k|da)?sh)[\d.]*(?!\S)")
_BY_INTERPRETER = {
    b"python": "python",
    b"node": "javascript",
    b"deno": "typescript",
    b"bun": "typescript",
    b"ruby": "ruby",
    b"php": "php",
}


def language_of(file: File) -> str | None:
    name, suffix = file.path.name.lower(), file.suffix
    if language := _BY_NAME.get(name) or _BY_SUFFIX.get(suffix):
        return language
    if not suffix and (shebang := _SHEBANG.match(file.head)):
        interpreter = _INTERPRETER.search(shebang[1])
        return _BY_INTERPRETER.get(interpreter[1], "bash") if interpreter else PLAIN
    return PLAIN if _VARIANT.fullmatch(name) else None
