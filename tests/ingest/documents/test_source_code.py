import subprocess
import sys
import time

import pytest

from recall.errors import UnreadableError
from recall.ingest.readers.documents import parsing

PYTHON = '''\
"""Crème brûlée."""
import os

# Heats things.
@tool
class Oven:
    """Hot."""

    # In degrees.
    @property
    def heat(self):
        def inner():
            return 1
        return inner()

    door = None  # shut
    async def bake(self): ...

print(Oven)
'''
LANGUAGES = {
    "a.js": (
        "/** Adds. */\nexport const add = (a, b) => a + b;\nclass A {\n  run() {\n  }\n}\n"
        "exports.go = function () {\n};\n",
        [("add", 1, 2), ("A > run", 3, 6), ("exports.go", 7, 8)],
    ),
    "a.ts": (
        "interface P {\n  x: number\n}\nexport class A {\n  n = 1;\n  @log\n  run(): void {}\n}\n",
        [("P", 1, 3), ("A", 4, 5), ("A > run", 6, 8)],
    ),
    "a.tsx": ("const App = () => (\n  <p>hi</p>\n);\n", [("App", 1, 3)]),
    "a.go": (
        "package p\n\n// S serves.\ntype S struct{}\n\n// Run runs.\nfunc (s *S[T]) Run() {\n}\n",
        [("", 1, 1), ("S", 3, 4), ("S > Run", 6, 8)],
    ),
    "a.rs": (
        "/// A point.\n#[derive(Debug)]\nstruct P;\nimpl<T> Show for P<T> {\n"
        "    /// Shows.\n    fn show(&self) {}\n}\n",
        [("P", 1, 3), ("P > show", 4, 7)],
    ),
    "A.java": (
        "class A {\n  int n;\n  /** Runs. */\n  @Override\n  void run() {}\n}\n",
        [("A", 1, 2), ("A > run", 3, 6)],
    ),
    "a.c": (
        "typedef struct {\n  int x;\n} point;\n/* Finds. */\nchar *\nfind(struct s *p) {\n}\n",
        [("point", 1, 3), ("find", 4, 7)],
    ),
    "a.cpp": (
        "// Gets.\ntemplate <class T>\nT &Box::get() {\n}\nclass B {\npublic:\n  ~B() {}\n};\n",
        [("Box > get", 1, 4), ("B > ~B", 5, 8)],
    ),
    "a.cs": (
        "namespace N;\nclass A\n{\n  /// <summary>Runs.</summary>\n  [Test]\n  void Run() {}\n}\n",
        [("", 1, 1), ("A > Run", 2, 7)],
    ),
    "a.rb": (
        "class A\n  attr :n\n  # Runs.\n  def run\n  end\n\n  def self.make\n  end\nend\n",
        [("A", 1, 2), ("A > run", 3, 5), ("A > make", 7, 9)],
    ),
    "a.php": (
        "<?php\nclass A {\n  /** Runs. */\n  function run() {}\n}\n",
        [("", 1, 1), ("A > run", 2, 5)],
    ),
    "a.sh": ("set -e\n# Greets.\ngreet() {\n  echo hi\n}\n", [("", 1, 1), ("greet", 2, 5)]),
    "a.kt": ("class A {\n  /** Runs. */\n  fun run() {\n  }\n}\n", [("A > run", 1, 5)]),
    "a.swift": (
        "struct A {\n  init() {\n  }\n  /// Runs.\n  func run() -> Int {\n  }\n}\n",
        [("A > init", 1, 3), ("A > run", 4, 7)],
    ),
}


def outline(document):
    return [(it.heading, it.line_start, it.line_end) for it in document.drawers]


def kept(document):
    return "".join("".join(drawer.text for drawer in document.drawers).split())


def test_definitions_keep_their_comments_and_decorators(read):
    document = read("kitchen/oven.py", PYTHON)
    assert (document.title, document.kind) == ("oven.py", "code")
    assert outline(document) == [
        ("", 1, 2),
        ("Oven", 4, 7),
        ("Oven > heat", 9, 14),
        ("Oven", 16, 16),
        ("Oven > bake", 17, 17),
        ("", 19, 19),
    ]


@pytest.mark.parametrize("name", LANGUAGES)
def test_each_language_is_cut_at_its_definitions(read, name):
    source, expected = LANGUAGES[name]
    document = read(name, source)
    assert outline(document) == expected
    assert kept(document) == "".join(source.split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_read_the_same(read, encoding):
    saved = PYTHON.replace("\n", "\r\n").encode(encoding)
    assert read("B.PY", saved).drawers == read("a.py", PYTHON).drawers


@pytest.mark.parametrize(
    "source",
    [
        "def good():\n    pass\n\ndef bad(:\n  ) ]\nclass\n",
        "x = " + "[\n" * 5_000,
        "x = '" + "word " * 20_000 + "'",
        "def a(): pass; def b(): pass",
    ],
    ids=["errors", "deep", "wide", "one line"],
)
def test_odd_code_is_read_whole(read, source):
    assert kept(read("a.py", source)) == "".join(source.split())


def test_a_long_function_is_cut_between_lines(read):
    lines = [f"    step_{n}('Done. Next. Go on')" for n in range(200)]
    drawers = read("a.py", "\n".join(["def long():", *lines])).drawers
    assert len(drawers) > 5
    assert {drawer.heading for drawer in drawers} == {"long"}
    assert [line for it in drawers for line in it.text.split("\n")] == ["def long():", *lines]


def test_code_that_is_slow_to_parse_gets_plain_cuts(read, warnings, monkeypatch):
    monkeypatch.setattr(parsing, "_SECONDS", 0.02)
    monkeypatch.setattr(parsing, "_SECONDS_PER_BYTE", 0)
    started = time.process_time()
    assert kept(read("a.c", "/* " * 50_000)) == "/*" * 50_000
    assert time.process_time() - started < 3
    assert "too tangled to parse" in warnings[0]


def test_indentation_that_would_crash_the_grammar_gets_plain_cuts(read, warnings):
    source = "".join(" " * depth + "if f'{a}':\n" for depth in range(700))
    assert kept(read("a.py", source)) == "".join(source.split())
    assert "too tangled to parse" in warnings[0]


def test_kotlin_may_end_in_the_middle_of_an_annotation(read):
    assert outline(read("a.kt", "val x = 1\n@B")) == [("", 1, 2)]


def test_scrubbing_keeps_the_line_numbers(read):
    document = read(
        "a.py", "# <private>one\n# two</private>\n\ndef f():\n    'sk-" + "a" * 20 + "'\n"
    )
    assert outline(document)[-1] == ("f", 4, 5)
    assert kept(document) == "#deff():'[key]'"


@pytest.mark.parametrize(
    ("source", "heading"),
    [
        ("#!/usr/bin/env -S python3.12 -u\n\ndef go():\n    pass\n", "go"),
        ("#!/bin/sh\r\n\r\ngo() {\r\n  :\r\n}\r\n", "go"),
        ("#!/usr/bin/perl\nsub go {}\n", ""),
    ],
)
def test_a_script_is_known_by_its_shebang(read, source, heading):
    document = read("install", source)
    assert (document.kind, document.drawers[-1].heading) == ("code", heading)


@pytest.mark.parametrize("name", ["q.SQL", "ci.yml", "Makefile", "Dockerfile", "Dockerfile.dev"])
def test_other_code_gets_plain_cuts(read, name):
    document = read(name, "a\nb\n")
    assert (document.title, document.kind, outline(document)) == (name, "code", [("", 1, 2)])


@pytest.mark.parametrize("name", ["README", "LICENSE-MIT", "COPYING.LESSER", "ChangeLog"])
def test_readme_and_the_like_are_notes(read, name):
    document = read(name, "Read me.\n")
    assert (document.title, document.kind, outline(document)) == (name, "note", [("", 1, 1)])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("Cargo.lock", "a", "lock file"),
        ("pnpm-lock.yaml", "a: 1", "lock file"),
        ("package-lock.json", "{}", "lock file"),
        ("a.min.js", "a()", "minified"),
        ("a.css", "a{top:0}" * 200, "minified"),
        ("a.js", "a()\n//# sourceMappingURL=a.js.map\n", "bundled"),
        ("a.go", "// Code generated by stringer. DO NOT EDIT.\npackage p\n", "generated"),
        ("a.cs", "//-----\n// <auto-generated>\n", "generated"),
        ("a.sql", "select 1;\n" * 200_001, "larger than 2 MB"),
        ("film.ts", b"G\0\0\1", "not text"),
        ("a.json", "{}", "not a known"),
        ("program", b"\x7fELF", "not a supported"),
    ],
    ids=lambda value: value[:20],
)
def test_what_no_one_wrote_is_refused(read, name, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(name, content)


def test_parsers_are_imported_only_when_needed():
    script = "import sys, recall.ingest.readers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not [name for name in loaded if name.startswith(("tree_sitter", "lxml", "pypdfium2"))]
