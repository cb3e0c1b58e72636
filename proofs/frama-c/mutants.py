"""Faults that are planted in a small service's generated TA, each with the claim it breaks."""

from dataclasses import dataclass

from partitioner.prove.claims import WORDS
from partitioner.prove.secrecy import GLOBALS, SINKS

_LEAKS = SINKS | {"other_global": GLOBALS}
_ALARMS = {"entropy": "`split_random` may be given a buffer that is too short"}


@dataclass(frozen=True)
class Mutant:
    name: str
    function: str  # the one that is changed, and checked again
    old: str
    new: str
    breaks: str  # a name in WORDS, _LEAKS or _ALARMS
    file: str = "split_ta.c"
    anywhere: bool = False  # the change is outside the function that is checked
    service: str = "locker"

    @property
    def check(self) -> str:
        if self.breaks in _ALARMS:
            return "safety"
        return "secrecy" if self.breaks in _LEAKS else "interface"

    @property
    def claim(self) -> str:
        return (_LEAKS | _ALARMS).get(self.breaks) or WORDS[self.breaks][1]


_REPLY = "split_copy(shared + at_out, frame + at_out, bytes_out);"
_TYPES = "types == TEE_PARAM_TYPES(TEE_PARAM_TYPE_MEMREF_INOUT, 0, 0, 0) &&"
_LABEL = "out[0] = k->label;"

# fmt: off
MUTANTS = [
    Mutant("no type check", "TA_InvokeCommandEntryPoint", _TYPES, "", "exact_types"),
    Mutant("no wipe of the stack", "TA_InvokeCommandEntryPoint", "split_wipe_stack();", "",
           "stack_wiped"),
    Mutant("a block size off by one", "dispatch", "size == BLOCK_split_close",
           "size == BLOCK_split_close - 1", "exact_size"),
    Mutant("a length off by one", "run_sign", "> max_message", "> max_message + 1", "lengths"),
    Mutant("a double fetch", "run_sign", "length_message = value_size;",
           "length_message = split_get(shared + at_size, 8);", "read_once"),
    Mutant("a direct read of shared memory", "run_make_key", "split_call_make_key(",
           "(void)(res = shared[16]); split_call_make_key(", "mem_access"),
    Mutant("a shared pointer passed to the core", "run_describe", "object_k, frame + at_request",
           "object_k, (char *)shared + at_request", "private_copies"),
    Mutant("a handle of the wrong kind", "run_make_key", "split_find(session, KIND_key",
           "split_find(session, KIND_token", "right_object"),
    Mutant("a new handle closed at once", "run_make_key", "new_k = 0; res =", "res =",
           "handles_released"),
    Mutant("a missing wipe", "run_describe", "out: split_wipe(frame, BLOCK_describe);", "out:",
           "wiped"),
    Mutant("a frame that is too small", "run_describe", "SPLIT_FRAME(frame, 96)",
           "SPLIT_FRAME(frame, 64)", "bounds", anywhere=True),
    Mutant("a direct write to the frame", "run_describe", "status = split_call",
           "frame[at_out] = 1; status = split_call", "mem_access"),
    Mutant("output written on failure", "run_describe", "if (status) goto out;", "",
           "only_outputs"),
    Mutant("a receipt for a call that failed", "TA_InvokeCommandEntryPoint", "if (!res) split_put",
           "if (res != TEE_ERROR_BAD_PARAMETERS) split_put", "receipt"),
    Mutant("a call counted for the last client", "TA_InvokeCommandEntryPoint",
           "split_client = session->share;", "", "own_share"),
    Mutant("a reply after an early end", "run_guess", "stopped = split_was_stopped();", "",
           "ends_there", service="counter"),
    Mutant("a half-written object kept", "run_guess", "split_close(session, handle_c, false);", ";",
           "handles_released", service="counter"),
    Mutant("a command that refuses every real handle", "run_describe", "if (!object_k)",
           "if (!object_k || handle_k > 65535)", "reachable"),
    Mutant("a stale handle", "split_find", "slots[kind][index].handle != handle ||", "",
           "finds_no_other", "split_handles.c"),
    Mutant("another session's handle", "split_find", "slots[kind][index].owner != owner",
           "!slots[kind][index].owner", "finds_no_other", "split_handles.c"),
    Mutant("an object freed without a wipe", "split_close",
           "split_wipe(object, pools[kind].slot_size);", "", "table", "split_handles.c"),
    Mutant("the key copied to an output", "run_describe", _REPLY,
           "split_copy(shared + at_out, object_k, 4);", "split_leak_reply"),
    Mutant("a status that depends on a secret", "run_describe", "split_put(shared, 8, status);",
           "if (object_k[0]) status = 1; split_put(shared, 8, status);", "split_leak_reply"),
    Mutant("a result code that depends on a secret", "run_describe", "split_put(shared,",
           "if (object_k[0]) return TEE_ERROR_BAD_STATE; split_put(shared,", "split_leak_result"),
    Mutant("a memset in the core under a secret branch", "describe", _LABEL,
           "if (k->bytes[0]) __builtin_memset(out, 1, 4);", "split_leak_reply", "src/locker.c"),
    Mutant("a secret left in a public field", "make_key", "k->label = 7;",
           "k->label = k->bytes[0];", "split_leak_object", "src/locker.c"),
    Mutant("a secret left in a global", "make_key", "k->label = 7;",
           "static uint8_t kept; k->label = kept; kept = k->bytes[0];", "other_global",
           "src/locker.c"),
    Mutant("a leak when one handle is passed twice", "are_alike", "return a->label",
           "return a == b ? a->bytes[0] : a->label", "split_leak_reply", "src/locker.c"),
    Mutant("a leak by way of two branches", "describe", _LABEL,
           "int seen = 0; if (k->bytes[0]) seen = 1; if (!seen) out[0] = 1;", "split_leak_reply",
           "src/locker.c"),
    Mutant("a leak after a signed sum wraps", "describe", _LABEL,
           "int sum = INT32_MAX; sum += request[1]; if (sum < 0) out[0] = k->bytes[0];",
           "split_leak_reply", "src/locker.c"),
    Mutant("entropy beyond its object", "make_key", "sizeof(k->bytes)", "100", "entropy",
           "src/locker.c"),
]
# fmt: on
