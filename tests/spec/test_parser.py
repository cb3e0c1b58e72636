import random
import re
from pathlib import Path

import pytest

from partitioner.base.errors import InputError, UsageError
from partitioner.spec import syntax
from partitioner.spec.parser import MAX_FILE_BYTES, parse, parse_file
from tests.support.spec_fuzzer import SEED_SPEC, mutate

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("text", "place", "message", "fix"),
    [
        ("sevrice a;", (1, 1), "expected a statement, found `sevrice`", "did you mean `service`?"),
        ("entryf;", (1, 1), "expected a statement", "did you mean `entry`?"),
        ('service a\nsources "a";', (1, 10), "expected `;` after `a`", ""),
        ("kind k { quota 3 }", (1, 17), "expected `;` after `3`", ""),
        ("entry f { locl; }", (1, 11), "`before`, `callers`", "did you mean `local`?"),
        ("entry f(in x[3);", (1, 15), "expected `]`, found `)`", ""),
        ("entry f(x[]);", (1, 11), "expected a C expression", ""),
        ("entry f(", (1, 9), "found the end of the file", ""),
        ('entry f(x release("why"));', (1, 11), "expected the parameter's name", "comes last"),
        ("sources a.c;", (1, 9), "expected a quoted string", "double quotes"),
        ('\n\nuuid "abc;', (3, 6), "does not end on its line", "closing"),
        ("/* open", (1, 1), "comment never ends", "closing"),
        ("#define A 1", (1, 1), "unexpected `#`", "comments begin with"),
        ("uuid \u201cabc\u201d;", (1, 6), "unexpected", "plain double quotes"),
        ("kind k[" + "(" * 5000, (1, 39), "nest over 32 deep", ""),
    ],
)
def test_a_syntax_error_names_its_place_and_cause(text, place, message, fix):
    with pytest.raises(InputError) as raised:
        parse(text, "a.split")
    error = raised.value
    assert (error.diagnostic.line, error.diagnostic.column) == place
    assert message in error.diagnostic.message
    assert fix in error.diagnostic.fix


def test_an_error_underlines_the_word_after_tabs_and_wide_characters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.split").write_text("service a;\n\t/* 鍵é */ verison 2;\n")
    with pytest.raises(InputError) as raised:
        parse_file(tmp_path / "a.split")
    assert str(raised.value).splitlines()[1:] == [
        " --> a.split:2:14",
        "  |",
        "2 |     /* 鍵é */ verison 2;",
        "  |               ^^^^^^^",
        "  = help: did you mean `version`?",
    ]


def test_keywords_are_not_reserved():
    (entry,) = parse("entry entry(in in, out out[3], len(len, 4) secret) as as;", "a")
    assert (entry.name.text, entry.alias.text) == ("entry", "as")
    assert [parameter.name.text for parameter in entry.parameters] == ["in", "out", "secret"]


def test_expressions_keep_their_tokens_and_lose_their_comments():
    statements = parse("kind k[1<<4 /* ) */ + offsetof(s, a.b[1])] { secret [0..N]; }", "a")
    texts = [expression.text for expression in syntax.expressions(statements)]
    assert texts == ["1<<4 + offsetof(s, a.b[1])", "0", "N"]


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode().replace("déjà".encode(), "déjà".encode("cp1252")),
    ],
)
def test_a_spec_reads_alike_however_it_was_saved(tmp_path, encode):
    text = '// déjà\nservice a;\ntiming_ok("café " "au lait") f;\n'
    path = tmp_path / "a b.split"
    path.write_bytes(encode(text))
    assert parse_file(path) == parse(text, str(path))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" " * (MAX_FILE_BYTES + 1), "over the limit"),
        (b"\x7fELF\0", "not text"),
        ("service a;".encode("utf-16"), "save it as UTF-8"),
        (b'service a; timing_ok("caf\xe9") f;', "this is not UTF-8"),
    ],
    ids=["large", "binary", "UTF-16", "Windows-1252 in a reason"],
)
def test_what_is_no_spec_is_refused(tmp_path, data, message):
    (tmp_path / "a.split").write_bytes(data)
    with pytest.raises(UsageError, match=message):
        parse_file(tmp_path / "a.split")


def test_the_examples_of_the_reference_parse():
    blocks = re.findall(r"```\n(.*?)```", (ROOT / "docs/reference/spec.md").read_text(), re.DOTALL)
    examples = [block for block in blocks if ";" in block]
    assert len(examples) >= 4
    assert all(parse(example, "spec.md") for example in examples)


@pytest.mark.stress
def test_mutated_specs_are_accepted_or_refused_with_a_message(describe, stress):
    assert describe(SEED_SPEC).entries
    generator = random.Random(2024)
    refused, rounds = 0, 4000 if stress else 120
    for _ in range(rounds):
        try:
            describe(mutate(SEED_SPEC, generator))
        except UsageError:
            refused += 1
    assert 0 < refused < rounds
