"""A spec can call a library as that expects, with no wrapper."""

import shutil
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.base.errors import UsageError
from partitioner.ct import static
from partitioner.model.interface import Entropy
from tests.support.services import partitioner

FOLDER = Path(__file__).with_name("conventions")
SPEC = FOLDER / "toy.split"
HEADERS = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"


def mix(salt, size=8):
    return bytes(((i % 8 + 1) * ((i + 1) % 8 + 1) + salt + i) % 256 for i in range(size))


def node(index, height):
    if not height:
        return mix(index)
    pairs = zip(node(2 * index, height - 1), node(2 * index + 1, height - 1), strict=True)
    return bytes((3 * left + right + index) % 256 for left, right in pairs)


def test_it_passes_the_gate_and_runs_on_the_board(services, board, tmp_path):
    done = partitioner("build", SPEC, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[-W" not in done.stderr
    built = services.build(SPEC)
    board.install(built.ta)
    board.put("/bin/toy", built.link([FOLDER / "use_toy.c"], tmp_path / "toy"))
    assert board.run("toy").check().decode().splitlines() == [
        "make TOY_OK",
        "drawn 1",
        "draw TOY_OK",
        f"draw TOY_ERROR_FAILED {0x5A - 0xA5}",
        "load TOY_ERROR_FAILED -1",
        "load TOY_OK",
        "stamp TOY_ERROR_FAILED -7",
        "stamp TOY_ERROR_FAILED -7",
        f"stamp TOY_OK {mix(1, 4).hex()}",
        f"stamp TOY_OK {mix(1, 12).hex()}",
        "scribble TOY_ERROR_PROTOCOL",
        "beyond ee",
        f"root TOY_OK {node(0, 5).hex()}",
        "start TOY_OK",
        f"tag TOY_OK {mix(1, 4).hex()}",
        "Alice   #001",
        "Alice   #002",
        "+31",
    ]


@pytest.mark.parametrize("cache", ["a cache", "the cache"], ids=["sorts first", "sorts last"])
def test_the_output_depends_on_neither_the_folder_nor_the_cache(tmp_path, monkeypatch, cache):
    here = pipeline.emit(pipeline.load(SPEC))
    shutil.copytree(FOLDER, tmp_path / "else where")
    monkeypatch.setenv("PARTITIONER_CACHE", str(tmp_path / cache))
    assert pipeline.emit(pipeline.load(tmp_path / "else where" / SPEC.name)) == here


@pytest.fixture
def declare(tmp_path):
    def declare(statements, code=None):
        if code:
            (tmp_path / "library.c").write_text(HEADERS + code)
        source = "library.c" if code else FOLDER / "library.c"
        (tmp_path / "a.split").write_text(f'service a; sources "{source}";\n{statements}\n')
        return pipeline.declare(tmp_path / "a.split")

    return declare


MAKE = "entry pair_make(new pair, bits = 64, next = random, context = NULL"
LOAD = 'entry pair_load(new pair, secret chosen("x") bytes, version = 1)'
STAMP = 'entry pair_stamp(handle pair, release("x") len(size, 4) out, capacity size);'


@pytest.mark.parametrize(
    ("statements", "rule"),
    [
        (f'{LOAD} -> status; entry pair_load(release("untrue") pair.private);', "secret-leak"),
        (f"{MAKE}, out pair.public);", "secret-leak"),
        (f"{MAKE}) {{ after mix(pair->public, pair->private, 9, 0); }}", "out-of-bounds"),
        (f"{LOAD} -> status; {STAMP}", None),
        (f"{LOAD} -> status; {STAMP} entry pair_stamp(size = NULL, out[4]);", "dangling-pointer"),
    ],
)
def test_what_the_spec_adds_is_analysed(declare, statements, rule):
    findings = pipeline.analyse(declare(statements)).findings
    assert {each.rule for each in findings} == ({rule} if rule else set())


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (f"{LOAD};", "may say that it failed"),
        ("entry pair_draw(new pair, version = 1);", "may say that it failed"),
        ("entry pair_make(new pair, bits = WIDE, next = random, context = 0);", "`WIDE`|'WIDE'"),
        ("entry pair_make(new pair, size = 1);", "no parameter `size`"),
        (f"{MAKE}, out pair.other);", "no field `other`"),
        (f"{MAKE}, in pair.public);", "can only be an output"),
        (f"{MAKE}, extra in more);", "fixed number of bytes"),
        ("entry pair_root(handle pair, out out, out out.x);", "is not a handle"),
        ("entry pair_draw(new pair, capacity version) -> value;", "is no capacity"),
        ("entry pair_root(handle(pair.half) pair, out out);", "not a kind that has members"),
        ("kind k { member int a; } entry pair_root(handle(k.a) pair, out out);", "`a` is no"),
        ("entry pair_draw(new pair, version = random) -> value;", "no pointer to a function"),
        ("entry pair_root(handle pair, out out) -> status;", "only an integer"),
        (f"{LOAD} -> value {{ before mode_start(0, pair); }}", "is no status"),
    ],
)
def test_a_mistake_is_named_at_the_spec(declare, statements, message):
    with pytest.raises(UsageError, match=message) as refusal:
        declare(statements)
    said = refusal.value.diagnostic
    assert (Path(said.file).name, said.line) == ("a.split", 2)


@pytest.mark.parametrize(
    ("prototype", "returns", "form"),
    [
        ("int f(void *context, uint8_t *out, size_t n)", "", Entropy(1, 2, 0)),
        ("bool f(uint8_t *out, size_t n)", "", Entropy(0, 1, 1)),
        ("int f(uint8_t *out, unsigned n)", "returns 1", Entropy(0, 1, 1)),
        ("void f(void *context, size_t n, uint8_t *out)", "", Entropy(2, 1, 0)),
        ("void f(void *out, size_t n, void *context)", "", Entropy(0, 1, 0)),
        ("long f(void *out, size_t n, unsigned flags)", "returns size", Entropy(0, 1, None)),
        ("void f(size_t n, uint8_t *out, int flags)", "", Entropy(1, 0, 0)),
        ("void f(void *out, size_t n, uint8_t *state)", "", Entropy(0, 1, 0)),
        ("void f(void *a, size_t n, void *b)", "", None),
        ("void f(void *out, size_t size, size_t count)", "", None),
        ("int f(void *data, uint8_t *out, size_t size, size_t *given)", "", None),
    ],
)
def test_the_forms_of_an_entropy_source(declare, prototype, returns, form):
    given = f"random f {returns}; entry g;", f"{prototype};\nvoid g(void) {{}}"
    if form:
        assert declare(*given).interface.random == {"f": form}
    else:
        with pytest.raises(UsageError, match="type of an entropy source"):
            declare(*given)


@pytest.mark.parametrize(("end", "is_clean"), [("2 * n + 1", True), ("2 * n", False), ("n", False)])
def test_a_declassification_frees_as_many_bytes_as_a_parameter_says(declare, end, is_clean):
    code = """
        static void hide(uint8_t *out, const uint8_t *key, size_t n)
        { for (size_t i = 0; i <= 2 * n; i++) out[i] = key[0] * key[1] + i; }
        void push(uint8_t *out, const uint8_t key[2], size_t n) { hide(out, key, n); }"""
    statements = f"""entry push(out len(2 * n + 1, 9) out, secret chosen("x") key);
        declassify("x") hide(out[0 .. {end}]) in push;"""
    assert (not pipeline.analyse(declare(statements, code)).findings) == is_clean


@pytest.mark.parametrize("step", ["fails()", "fails() == -256", "fails() * 16777216LL"])
def test_a_failing_step_fails_an_entry_of_a_narrower_status(declare, step):
    code = "int fails(void) { return -256; } uint8_t f(uint8_t *out) { out[4] = 0; return 0; }"
    statement = f"entry f(out out[4]) -> status {{ before {step}; }}"
    (facts,) = pipeline.analyse(declare(statement, code)).analysis.entries
    assert "f" not in facts.functions


def test_a_service_can_add_to_the_offer_of_its_base(declare):
    code = "void a(void) {} void b(void) {} void c(void) {}"
    declared = declare("entry a; entry b; entry c; offer a; also offer c;", code)
    assert [entry.name for entry in declared.interface.entries] == ["a", "c"]


@pytest.mark.parametrize("linkage", ["", "static"])
def test_the_optimiser_does_not_copy_a_body_that_is_replaced(declare, linkage):
    code = f"""long read_device(void *out, size_t size);
        {linkage} void draw(uint8_t *out, size_t size) {{ read_device(out, size); }}
        void make(uint8_t key[4]) {{ draw(key, 4); }}"""
    declared = declare("random draw; kind key[4]; entry make(new(key) key);", code)
    assert not static.check(declared, "O2").findings
