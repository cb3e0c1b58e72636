"""A digest changes with anything that a cached result may depend on, and with nothing else."""

import random
import shutil

from partitioner.base.digest import digest


def test_where_the_parts_divide_counts():
    generator = random.Random(1)
    data = generator.randbytes(12)
    cuts = {tuple(sorted(generator.choices(range(13), k=2))) for _ in range(100)}
    assert len({digest(data[:a], data[a:b], data[b:]) for a, b in cuts}) == len(cuts)


def test_a_folder_counts_by_its_files_and_not_by_its_place(tmp_path):
    first = tmp_path / "first"
    (first / "inner").mkdir(parents=True)
    (first / "inner/a.c").write_text("int a;")
    second = shutil.copytree(first, tmp_path / "elsewhere é")
    seen = [digest(first)]
    assert digest(second) == seen[0]
    (second / "inner/a.c").write_text("int b;")
    seen.append(digest(second))
    (second / "inner/a.c").rename(second / "a.c")
    seen.append(digest(second))
    (second / "empty").touch()
    assert len({*seen, digest(second)}) == 4
