"""The steps of the commands that close a handle, or reach a client's own stored objects."""

from collections.abc import Callable

from partitioner.glue.commands import entry
from partitioner.glue.commands.context import Context
from partitioner.glue.steps import Attempt, Do, Step, Stop
from partitioner.model import wire


def close(_: Context) -> Step:
    handle = "uint64_t handle = split_get(shared + at_handle, 8);"
    is_of_kind = "split_has_tag(handle, split_get(shared + at_kind, 4))"
    refusal = Stop(f"!{is_of_kind} || !split_close(session, handle, true)", entry.BAD_HANDLE)
    return Step("Close the handle", [refusal], [handle])


def _place(c: Context, *name: str) -> str:
    members = [f".format = &split_format_{c.op.kind}", ".owner = &session->client", *name]
    return f"struct split_place place = {{{', '.join(members)}}};"


def fetch_name(c: Context) -> Step:
    return Step(
        "Fetch the name",
        [Do("split_copy(name, shared + at_name, bytes_name);")],
        ["char name[bytes_name] = {0};", _place(c, ".name = name", ".name_size = value_name_size")],
    )


def store(_: Context) -> Step:
    return Step("Store the object", [Attempt("split_store(&place, object_handle)")])


def load(c: Context) -> Step:
    return Step("Load the object", [Attempt(f"split_fetch_{c.op.kind}(&place, object_handle)")])


def delete(_: Context) -> Step:
    return Step("Delete the object", [Attempt("split_delete(&place)")])


def list_names(c: Context) -> Step:
    page = ["char names[bytes_names] = {0};", "size_t count = bytes_names / SPLIT_NAME_RECORD;"]
    listed = Attempt("split_list(&place, value_skip, names, &count)")
    return Step("List a page of names", [listed], [_place(c), *page])


def reply_names(_: Context) -> Step:
    count = Do("split_put(shared + at_count, 8, count);")
    return Step("Reply", [count, Do("split_copy(shared + at_names, names, bytes_names);")])


STEPS: dict[wire.Role, tuple[Callable[[Context], Step], ...]] = {
    "close": (close,),
    "store": (entry.read, entry.check_handles, fetch_name, store),
    "load": (entry.read, fetch_name, entry.open_objects, load, entry.reply),
    "delete": (entry.read, fetch_name, delete),
    "list": (entry.read, list_names, reply_names),
}
