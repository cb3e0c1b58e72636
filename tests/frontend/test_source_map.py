"""A half says which source line each of its lines is, and which symbols it names."""

import random

import pytest

from partitioner import pipeline
from partitioner.base import lexer
from partitioner.base.source import source_lines
from tests.support.services import ROOT
from tests.support.sources import emit, function, read


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_with_the_same_text_are_told_apart(tmp_path, ending):
    chance = random.Random(15)
    lines, roots, wanted = [], [], []
    for number in range(30):
        text = [f"int f{number}(int n)", "{", *["\tn++;"] * chance.randrange(4), "\treturn n;", "}"]
        if chance.random() < 0.5:
            roots.append(f"f{number}")
            wanted += [(len(lines) + offset + 1,) for offset in range(len(text))]
        lines += text + [""] * chance.randrange(3)
    half = emit(read(tmp_path, {"a.c": ending.join(lines).encode()}), roots)
    emitted = zip(half.files["a.c"].splitlines(), half.lines["a.c"], strict=True)
    assert [origin for text, origin in emitted if text] == wanted


def test_a_line_that_is_joined_of_two_has_both(tmp_path):
    half = emit(read(tmp_path, "#include <split.h>\nint SPLIT_SECRET\nkey;"), ["key"])
    assert (half.files["a.c"], half.lines["a.c"]) == ("int key;\n", [(2, 3)])


def test_the_lines_of_a_copy_are_those_of_its_original():
    path = ROOT / "examples/ticket/ticket.c"
    half, source = pipeline.load(path).halves.ta, source_lines(str(path))
    origins = {
        text.strip(): [source[line - 1].strip() for line in lines]
        for text, lines in zip(
            half.files[path.name].splitlines(), half.lines[path.name], strict=True
        )
    }
    assert origins["authenticate(*tag, *round_keys, seat);"] == [
        "authenticate(tag, round_keys, seat);"
    ]
    (flag,) = (lines for text, lines in origins.items() if text.endswith("_ready = 1;"))
    assert flag[0].startswith("expand_key(")
    assert origins['#include "split_parts.h"'] == []


def test_a_word_is_not_a_symbol(tmp_path):
    source = """
    void called(void), field(void);
    struct s { int field; };
    #define CALL(stem) stem##ed()
    int f(struct s *p) { CALL(call); return p->field; }
    """
    assert emit(read(tmp_path, source), ["f"]).symbols == ["called", "f"]


def test_a_comment_belongs_to_the_declaration_directly_below(tmp_path):
    source = """
    #include <split.h>
    // Above.
    SPLIT_TIMING_OK("a; b")
    int f(void) { return 0; } /* Beside. */
    int g(void);
    /* Apart. */

    int h(void);
    """
    program = read(tmp_path, source)
    found = [list(function(program, name).comments.values()) for name in "fgh"]
    assert found == [["// Above."], [], []]


def test_a_comment_is_found_past_macros(tmp_path):
    source = """
    #define API
    #define SPACE(name) my_##name
    #define f SPACE(f)
    /* Renamed. */
    int f(void);
    /* Outer. */
    API /* Inner. */
    int g(void);
    """
    program = read(tmp_path, source)
    found = [list(function(program, name).comments.values()) for name in ("my_f", "g")]
    assert found == [["/* Renamed. */"], ["/* Outer. */"]]


def test_directives_are_not_found_in_comments_or_strings():
    text = '/*\n#include "no.h"\n*/\n# /**/ include <a/b.h> // c\n'
    text += '#include "é.h"\n#define F(a, b) "/*"\n'
    assert lexer.includes(text) == ["a/b.h", "é.h"]
    assert lexer.defines(text + "#define G (1)\n") == {"F": "(a,b)", "G": ""}
