"""Generates the C that lets player.c call a service, or the unsplit source behind it.

Commands are the entries in order, then one that closes a handle of each kind. A handle is
eight bytes: the service's word, or the address of the unsplit object.
"""

import subprocess
from pathlib import Path

from partitioner import optee
from partitioner.base.files import annotations_dir
from partitioner.model.interface import Entry, Interface, Parameter
from partitioner.model.service import Declared, Service
from partitioner.simulator import build as simulator

HERE = Path(__file__).parent
PLAYER = HERE / "player.c"
_ENTROPY = """#include <stddef.h>
void player_random(void *out, size_t size);
void split_random(void *out, size_t size) { player_random(out, size); }
"""


def emit(service: Service) -> dict[str, str]:
    return optee.emit(service).files


def build_both(
    service: Service, folder: Path, files: dict[str, str] | None = None
) -> tuple[Path, Path]:
    """Players for the unsplit source, and for the service, or for `files` in its place."""
    files = files or emit(service)
    return build_unsplit(service, folder), build_simulated(service.interface, files, folder)


def build_simulated(interface: Interface, files: dict[str, str], folder: Path) -> Path:
    """A player in the simulator, whose entropy repeats."""
    for name, text in files.items():
        path = folder / "generated" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_ENTROPY if path.name == "split_random.c" else text)
    return build_service(interface, simulator.build(folder / "generated", folder / "built"), folder)


def build_service(interface: Interface, built, folder: Path, sources=(), flags=()) -> Path:
    """Links a player against a build for the simulator or for the board."""
    adapter = folder / "adapter.c"
    adapter.write_text(_through_library(interface))
    return built.link([PLAYER, adapter, *sources], folder / "split", flags=[f"-I{HERE}", *flags])


def _through_library(interface: Interface) -> str:
    prefix = interface.name.replace("-", "_")

    def argument(number: int, parameter: Parameter) -> str:
        if parameter.flow == "handle":
            return f"*({prefix}_{parameter.kind}_handle *)arguments[{number}]"
        if not parameter.by_value:
            return f"arguments[{number}]"
        ctype = parameter.type
        names = {"struct": f"{prefix}_{ctype.name}", "enum": f"int{8 * ctype.size}_t"}
        return f"*({names.get(ctype.category, ctype.canonical)} *)arguments[{number}]"

    calls = []
    for entry in interface.entries:
        given = [argument(number, each) for number, each in enumerate(entry.parameters)]
        given += [f"arguments[{len(given)}]"] if has_value(entry) else []
        calls.append(f"{prefix}_{entry.name}({', '.join(['session', *given])})")
    calls += [
        f"{prefix}_{kind.name}_close(session, *({prefix}_{kind.name}_handle *)arguments[0])"
        for kind in interface.kinds
    ]
    commands = [_command(n, f"return status_of({call});") for n, call in enumerate(calls)]
    return f"""
#define {prefix.upper()}_ACCEPT_PASSIVE_HOST
#define {prefix.upper()}_ACCEPT_UNSOUND
#include <stdio.h>
#include <stdlib.h>
#include <{interface.name}.h>
#include "player.h"

static {prefix}_session *session;

static int status_of({prefix}_error error)
{{
    if (error && error != {prefix.upper()}_ERROR_FAILED) {{
        fprintf(stderr, "%s\\n", {prefix}_strerror(error));
        exit(1);
    }}
    return error ? {prefix}_last_status() : 0;
}}

void player_start(void) {{ status_of({prefix}_open_session(&session)); }}
{"".join(commands)}
{_table(len(commands))}
"""


def build_unsplit(declared: Declared, folder: Path) -> Path:
    """Compiles the source as it stands. An entry that needs the TEE links, but cannot run."""
    program, interface = declared.program, declared.interface
    functions = program.function_by_id
    units = [[f'#include "{source.path}"\n'] for source in program.sources]
    for number, entry in enumerate(interface.entries):
        function = functions[entry.function]
        units[function.unit].append(_command(number, _direct_call(entry, function.name)))
    for number, kind in enumerate(interface.kinds, len(interface.entries)):
        destructor = functions.get(kind.destructor)
        body = f"{destructor.name}(*(void **)arguments[0]); " if destructor else ""
        units[destructor.unit if destructor else 0].append(_command(number, f"{body}return 0;"))
    count = len(interface.entries) + len(interface.kinds)
    common = ['#include "player.h"\nvoid player_start(void) {}\n']
    common += [f"player_command player_command_{number};\n" for number in range(count)]
    common += [
        f"int {functions[each].name}(void *out, size_t n) {{ player_random(out, n); return 0; }}\n"
        for each in interface.random
    ]
    compiler = ["clang-19", "-w", "-O1", "-ftrivial-auto-var-init=zero", f"-I{HERE}"]
    objects = []
    for number, (source, unit) in enumerate(zip(program.sources, units, strict=True)):
        path = folder / f"unit{number}.c"
        path.write_text("".join(unit))
        objects.append(path.with_suffix(".o"))
        flags = [f"-I{annotations_dir()}", *source.flags]
        subprocess.run([*compiler, *flags, "-c", path, "-o", objects[-1]], check=True)
    (folder / "common.c").write_text("".join(common) + _table(count))
    output = folder / "unsplit"
    lenient = ["-no-pie", "-Wl,--unresolved-symbols=ignore-in-object-files"]
    subprocess.run(
        [*compiler, PLAYER, folder / "common.c", *objects, *lenient, "-o", output], check=True
    )
    return output


def has_value(entry: Entry) -> bool:
    return entry.result is not None and not entry.result_is_status


def _direct_call(entry: Entry, name: str) -> str:
    given = []
    for number, parameter in enumerate(entry.parameters):
        buffer = f"arguments[{number}]"
        if parameter.flow == "new":
            given.append(f"*(void **){buffer} = __builtin_calloc(1, {parameter.size})")
        elif parameter.flow == "handle":
            given.append(f"*(void **){buffer}")
        else:
            given.append(
                f"*({parameter.type.spelling} *){buffer}" if parameter.by_value else buffer
            )
    call = f"{name}({', '.join(given)})"
    if has_value(entry):
        return f"*({entry.result.type.spelling} *)arguments[{len(given)}] = {call}; return 0;"
    return f"return {call};" if entry.result else f"{call}; return 0;"


def _command(number: int, body: str) -> str:
    return f"int player_command_{number}(void **arguments) {{ (void)arguments; {body} }}\n"


def _table(count: int) -> str:
    names = ", ".join(f"player_command_{number}" for number in range(count))
    return f"player_command *const player_commands[] = {{{names}}};\n"
