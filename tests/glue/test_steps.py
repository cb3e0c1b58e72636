"""A function that is printed from steps does what they say, and the glue is portable."""

import random
import re
import subprocess

from partitioner import optee
from partitioner.base import templates
from partitioner.base.files import PACKAGE
from partitioner.glue import steps
from partitioner.glue.steps import Attempt, Do, Step, Stop

# Bit n of `faults` makes check n fail.
PRELUDE = r"""
#include <stdio.h>
#define TEE_SUCCESS 0
static unsigned faults;
"""
CHECKS = 4


def random_steps(draw):
    """The steps, and for each of their actions its number and its result code."""
    listed, meanings = [], {}
    for number in range(draw.randint(1, 5)):
        step = Step(f"Step {number}", cleanup=[f'printf("c{number} ");'] * draw.randint(0, 1))
        for _ in range(draw.randint(0, 3)):
            bit, code = draw.randrange(CHECKS), draw.randrange(3)
            fails = f"faults & {1 << bit}"
            stop, attempt = Stop(fails, str(code or "TEE_SUCCESS")), Attempt(f"{fails} ? 7 : 0")
            action = draw.choice([Do(f'printf("d{bit} ");'), stop, attempt])
            meanings[action] = (bit, 7 if action is attempt else code)
            step.actions.append(action)
        listed.append(step)
    return listed, meanings


def expected(listed, meanings, faults):
    cleanups = [f"c{number}" for number, step in enumerate(listed) if step.cleanup][::-1]
    said, cleans = [], False
    for step in listed:
        cleans |= bool(step.cleanup)
        for action in step.actions:
            bit, code = meanings[action]
            if isinstance(action, Do):
                said.append(f"d{bit}")
            elif faults >> bit & 1:
                return [*said, *(cleanups if cleans else []), str(code)]
    return [*said, *cleanups, "0"]


def test_every_path_gives_its_code_and_runs_the_cleanup(tmp_path):
    draw = random.Random(1)
    printer = templates.environment(PACKAGE / "glue").get_template("function.j2").module.function
    cases = [random_steps(draw) for _ in range(200)]
    functions = [
        printer(steps.function("", "int", f"f{number}(void)", listed))
        for number, (listed, _) in enumerate(cases)
    ]
    calls = "".join(f'printf("%d\\n", f{number}());' for number in range(len(cases)))
    main = f"int main(void) {{ for (; faults < {1 << CHECKS}; faults++) {{ {calls} }} }}"
    (tmp_path / "a.c").write_text("\n".join([PRELUDE, *functions, main]))
    flags = ["-Wall", "-Werror", "-Wno-misleading-indentation"]
    subprocess.run(["gcc", *flags, "a.c"], cwd=tmp_path, check=True)
    lines = subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()
    wanted = [expected(*case, faults) for faults in range(1 << CHECKS) for case in cases]
    assert [line.split() for line in lines] == wanted


def test_a_command_has_its_layout_above_it_and_no_bare_size(example):
    source = (example("seal").generated / "ta/split_ta.c").read_text()
    for value in example("seal").model.operation("tag").values:
        assert re.search(rf"\[(in|out)\] +{value.offset} +{value.size}  {value.name}\b", source)
    assert not re.findall(r"split_(?:copy|wipe)\([^;]*\b\d+\);", source)


def test_the_glue_names_nothing_of_the_tee_but_result_codes():
    files = [f for f in (PACKAGE / "glue").rglob("*") if f.suffix in (".py", ".j2", ".c", ".h")]
    names = {name for file in files for name in re.findall(r"\b(?i:teec?_)\w+", file.read_text())}
    allowed = r"TEE_(Result|SUCCESS|ERROR_\w+)|tee_result"
    assert {name for name in names if not re.fullmatch(allowed, name)} == set()


def test_the_stand_in_header_declares_all_that_the_glue_uses(example):
    vault = example("vault")
    command = ["gcc", "-fsyntax-only", "-Wall", "-Werror", "-I.", f"-I{optee.HEADERS}"]
    assert "split_files.c" in vault.model.ta.glue
    subprocess.run([*command, *vault.model.ta.glue], cwd=vault.generated / "ta", check=True)
