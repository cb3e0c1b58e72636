"""Several parameter sets of each scheme in one TA, each with its own cache."""

from pathlib import Path

from partitioner import pipeline
from tests.support.services import ROOT

HOST = """
#include <sets.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    static uint8_t pk[4000], out[5000], mu[64];
    sets_session *s;
    int bad = sets_open_session(&s);
%s
    printf("%%d\\n", bad);
    return 0;
}
"""
SIGNS = """
    sets_dsa{0}_handle dsa{0};
    bad |= sets_dsa_keygen{0}(s, &dsa{0}, pk);
    for (int i = 0; i < 2; i++)
        bad |= sets_sign{0}(s, out, dsa{0}, mu) || sets_verify{0}(s, out, pk, mu);
"""
AGREES = """
    sets_kem{0}_handle kem{0};
    bad |= sets_kem_keygen{0}(s, &kem{0}, pk);
    for (int i = 0; i < 2; i++) {{
        sets_mlkem_secret sent, received;
        bad |= sets_encaps{0}(s, &sent, out, pk) || sets_decaps{0}(s, &received, kem{0}, out);
        bad |= memcmp(&sent, &received, sizeof sent);
    }}
"""
DSA = """
    kind dsa{0} = mldsa_{0}_key {{ cache 80 * 1024; quota 2; }}
    entry mldsa_{0}_keygen as dsa_keygen{0};
    entry mldsa_{0}_sign as sign{0};
    entry mldsa_{0}_verify as verify{0};
"""
KEM = """
    kind kem{0} = mlkem_{0}_key {{ quota 2; }}
    entry mlkem_{0}_keygen as kem_keygen{0};
    entry mlkem_{0}_encaps_to(release("a test") secret) as encaps{0};
    entry mlkem_{0}_decaps(release("a test") secret) as decaps{0};
"""
DSA_SETS, KEM_SETS = (44, 65), (512, 768)


def write_spec(folder: Path) -> Path:
    for scheme, levels in (("mldsa", DSA_SETS), ("mlkem", KEM_SETS)):
        for level in levels:
            (folder / f"{scheme}{level}.c").write_text(
                f'#define {scheme.upper()}_SET {level}\n#include "{ROOT}/src/{scheme}/unit.inc"\n'
            )
    offered = [f"mlkem_{n}_{name}" for n in KEM_SETS for name in ("keygen", "encaps_to", "decaps")]
    (folder / "sets.split").write_text(f"""
        service sets;
        import "{ROOT}/spec/parts/keccak.split";
        sources "ml*.c";
        offer {", ".join(offered)};
        {"".join([*map(DSA.format, DSA_SETS), *map(KEM.format, KEM_SETS)])}""")
    return folder / "sets.split"


def test_each_set_is_cached_and_works(services, board, tmp_path):
    spec = write_spec(tmp_path)
    plans = pipeline.load(spec).halves.plan.entries
    assert {each.name for each in plans if each.hoists} == {
        "sign44",
        "sign65",
        "decaps512",
        "decaps768",
    }

    built = services.build(spec)
    calls = "".join([*map(SIGNS.format, DSA_SETS), *map(AGREES.format, KEM_SETS)])
    (tmp_path / "host.c").write_text(HOST % calls)
    board.install(built.ta)
    board.put("/bin/sets", built.link([tmp_path / "host.c"], tmp_path / "host"))
    assert board.run("sets").check() == b"0\n"
