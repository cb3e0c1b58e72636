"""What each goal means, in a user's words, and what all of them assume."""

from typing import Literal

Invariant = Literal["I1", "I2", "I3", "safety"]

TITLES: dict[Invariant, str] = {
    "I1": "secrecy: no reply, length or status depends on a secret, unless it is released",
    "I2": "tampering: shared bytes are read once, and the service gets private copies",
    "I3": "interface: types, sizes, handles, outputs and wiping",
    "safety": "the service's own code has no runtime error",
}

# By the name of an ACSL clause, or else by Frama-C's word for the kind of property.
WORDS: dict[str, tuple[Invariant, str]] = {
    "read_once": ("I2", "a shared byte is read at most once, and not after it is written"),
    "only_inputs": ("I2", "only declared inputs are read from shared memory"),
    "private_copies": ("I2", "the service is given the private copies of its arguments"),
    "inputs_or_zeros": ("I2", "the service's buffers hold the inputs, and zeros elsewhere"),
    "mem_access": ("I3", "memory is valid here, and shared memory is left to the primitives"),
    "exact_types": ("I3", "other parameter types are refused"),
    "exact_size": ("I3", "a command runs only under its own number, on a block of its size"),
    "bounds": ("I3", "this stays within the block, the frame or the object"),
    "same_place": ("I3", "a value has the same offset in the block and the frame"),
    "lengths": ("I3", "lengths and bools are checked before the service runs"),
    "callers": ("I3", "only the entry's callers reach it"),
    "own_handles": ("I3", "handles are looked up for the calling session"),
    "own_files": ("I3", "storage is reached under the caller's identity and the right kind"),
    "right_object": ("I3", "each object comes from a valid handle of the right kind"),
    "not_stale": ("I3", "the service runs once, and no object is used after one is closed"),
    "only_outputs": ("I3", "only declared outputs are written, and only on success"),
    "right_reply": ("I3", "each output is what the service left for it"),
    "whole_reply": ("I3", "on success the service ran, and every output is written once"),
    "saved_first": ("I3", "there is no reply unless persistent globals were saved"),
    "ends_there": ("I3", "an entry that could not save before a declassification has no reply"),
    "receipt": ("I3", "the receipt is written exactly when the command succeeded"),
    "own_share": ("I3", "what a call takes is counted for the caller's identity"),
    "wiped": ("I3", "the private frame is wiped on every path"),
    "stack_wiped": ("I3", "the stack is wiped on every path"),
    "handles_released": ("I3", "exactly the consumed and the undelivered handles are closed"),
    "destroyed": ("I3", "closing a handle runs its destructor"),
    "caches": ("I3", "exactly the caches of changed objects are wiped"),
    "table": ("I3", "a slot's handle names that slot and kind, and a free slot is wiped"),
    "finds_own": ("I3", "an open handle finds its own object"),
    "finds_no_other": ("I3", "a stale handle, or one of another kind or owner, finds nothing"),
    "opens": ("I3", "a new handle is open and the caller's"),
    "opens_free_slot": ("I3", "a new handle takes a free slot"),
    "new_generation": ("I3", "a new handle has the next generation"),
    "others_kept": ("I3", "other slots stay as they are"),
    "closes": ("I3", "a closed handle's slot is free"),
    "closes_own": ("I3", "closing succeeds only for the caller's open handles"),
    "assigns clause": ("I3", "nothing else is written"),
    "loop assigns": ("I3", "the loop writes nothing else"),
    "reachable": ("I3", "the command can succeed, so that its proof is not empty"),
}
OTHER: tuple[Invariant, str] = ("I3", "there is no runtime error")

ASSUMPTIONS = [
    "split_copy, split_wipe and split_wipe_stack, and the word forms split_get and split_put, "
    "touch exactly the bytes that they are given, once each.",
    "Commands are proved against a summary of the handle table, and the dispatcher against a "
    "summary of the commands. That each summary matches what is proved of its code is by review.",
    "The TEE runs one call at a time, gives the TA its own copy of the parameters, and checks "
    "that a memref lies outside the TA's memory. Its API does what GlobalPlatform says.",
    "The runtime for storage, entropy, the heap and fair shares, the guards that end an entry "
    "early, the is_<caller> checks, and the entry points that create the TA and open a session "
    "are tested and not proved. So is the check of bools inside an input. Eva takes every entry "
    "to run to its end.",
    "A bool that is loaded from storage is 0 or 1. Other stored bytes may have any value.",
    "Externals keep their declared flows, and the reason for each release is true.",
    "Interface and secrecy hold of runs in which the service's own code has no runtime error. "
    "The safety check shows that where it passes.",
    "The service stays within each buffer that it is given. Eva sees the frame as one array, so "
    "the safety check misses an overflow from one argument into the next.",
    "Frama-C's model of x86-64 stands for AArch64, and that of x86 for Armv7: sizes agree, but "
    "its char is signed. WP treats pointer casts as the identity.",
    "Only the C that Frama-C is given is checked. NEON and assembly back ends are not.",
    "The compiler, Frama-C, Why3 and the provers are correct.",
]
UNROLLED = "`{}` has no branch on a secret, since it is unrolled."
