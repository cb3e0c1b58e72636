"""The manual's table ties the EasyCrypt model to the shipped `mlkem768`. It needs neither tool."""

import json
import re

import pytest

from scripts.formosa.tree import MANUAL, ROOT, SERVICE


@pytest.fixture
def service():
    """`make generated-check` keeps this file equal to what the spec gives."""
    return json.loads((ROOT / "generated/mlkem768/service.json").read_text())


def names(cell):
    return set(re.findall(r"`(\w+)`", cell))


def rows():
    table = re.search(r"^\| Command \|.*\n.*\n((?:\|.*\n)+)", (ROOT / MANUAL).read_text(), re.M)
    return [row.split("|")[1:4] for row in table[1].splitlines()]


def shipped(service):
    """Gives each command, and each pair of a command and something that it tells the host."""
    found = set()
    for operation in service["operations"]:
        # A handle tells the host nothing, and in the model the host picks it.
        handles = {value["name"] for value in operation["values"] if value["form"] == "handle"}
        for command in operation["commands"]:
            outputs = [out["value"] for out in command["outputs"] if out["value"] not in handles]
            outputs += ["status"] if operation["has_status"] else []
            found |= {command["name"], *(f"{command['name']}: {output}" for output in outputs)}
    return found


def listed():
    found = set()
    for commands, outputs, _ in rows():
        for command in names(commands):
            found |= {command, *(f"{command}: {output}" for output in names(outputs))}
    return found


def operation(service, name):
    return next(operation for operation in service["operations"] if operation["name"] == name)


def test_the_table_has_just_the_shipped_commands_and_outputs(service):
    assert shipped(service) == listed()


def test_each_row_is_modelled_or_left_out():
    assert [row for row in rows() if bool(names(row[2])) == ("Left out" in row[2])] == []


def test_the_table_names_just_the_models_commands():
    model = (ROOT / SERVICE.path / "Service.ec").read_text()
    commands = re.search(r"^module type Commands = \{(.*?)^\}", model, re.M | re.S)[1]
    assert set(re.findall(r"proc (\w+)", commands)) == {n for row in rows() for n in names(row[2])}


def test_a_new_command_is_noticed(service):
    operation(service, "decaps")["commands"].append({"name": "export_key", "outputs": []})
    assert shipped(service) - listed() == {"export_key"}


def test_a_new_output_is_noticed(service):
    operation(service, "decaps")["commands"][0]["outputs"].append({"value": "hint"})
    assert shipped(service) - listed() == {"decaps: hint"}


def test_a_new_status_is_noticed(service):
    operation(service, "decaps")["has_status"] = True
    assert shipped(service) - listed() == {"decaps: status"}


def test_a_secret_that_stops_being_a_handle_is_noticed(service):
    secret = next(v for v in operation(service, "decaps")["values"] if v["name"] == "secret")
    secret["form"] = "bytes"
    assert shipped(service) - listed() == {"decaps: secret"}
