"""`partitioner ct` must catch a leak in PERK. `make ct` runs this."""

import json
from pathlib import Path

from tests.perk import builds
from tests.support.services import partitioner

# Only signing runs this, after thousands of declassified retries that the trace must replay.
BY_SORTING = "perk_permute_both(share, positions, p);"
BY_LOOKING_UP = (
    "{ uint16_t moved[PERK_N] = {0}; for (size_t i = 0; i < PERK_N; i++) moved[p[i]] = share[i]; "
    "perk_permute_positions(positions, p); memcpy(share, moved, sizeof(moved)); }"
)


def test_both_checks_catch_a_permutation_that_is_applied_by_indexing(tmp_path):
    spec, line = builds.planted(tmp_path, "party.c", BY_SORTING, BY_LOOKING_UP)
    done = partitioner("ct", spec, "--format", "json")
    assert done.returncode == 1, done.stderr
    found = {
        result["check"]: {
            (f["rule"], Path(f["file"]).name, f["line"], f["entry"]) for f in result["findings"]
        }
        for result in json.loads(done.stdout)["results"]
    }
    fault = {("secret-index", "party.c", line, "sign")}
    assert found == {"static": fault, "trace": fault}
