"""Mutates a spec for tests/spec/library.c that uses every statement."""

import random
import re

SEED_SPEC = """
uuid "6f0c1d52-8a0e-4c7b-9d55-3b1f0a6e2c41"; version 2; host active;
define A = 1 + 2; define F(x) = x; undefine B; flags ta "-O2";
backend one { define ONE; } backend two { pin ta digest; } use two;
random entropy; secret counter, context.label, keypair.nonce; ignore secret pepper;
timing_ok("why") sign; ignore pin digest;
kind packed[48] { quota 4; cache 0; secret [0 .. 16]; store; internal; }
kind session = context { public; destructor context_wipe; store seed; restore context_wipe; }
caller admin = user 0; callers admin;
entry keypair(release("why") pk[16], new(packed) sk) as keygen { batch 4; pin host digest; }
entry sign(export("why") always len(siglen, 16) sig,
           chosen("why") secret(0 .. 4) len(len * 2, 64) in,
           handle(packed) consumed sk) -> value release("why")
           { callers anyone; trace_once("why"); trace_partly("why"); }
entry derive(release("why") secret); withdraw derive; offer keygen, sign, context_new;
declassify("why") digest(out[0 .. 16]) in keypair; export("why") digest(return) in keypair;
persistent counter; storage ree; accept rollback("why");
external sha { reads public words[2 * count]; writes secret out; returns public; stateful; }
external permute_asm { twin permute_c; body ta, host "test.split"; }
example first { keygen(pk = public, sk = key); sign(sk = key, in = {1, 2}, len = 1); }
"""

_TOKEN = re.compile(r'"[^"]*"|\w+|\s+|\.\.|->|.')
_ODD = ['""', '"\\"', '"../**"', "-1", "9" * 30, "0x", "é", "²", "\0", "/*", "//", "\n", "a.b.c"]


def mutate(text: str, generator: random.Random) -> str:
    tokens = _TOKEN.findall(text)
    words = [token for token in tokens if token.isidentifier()]
    for _ in range(generator.choice([1, 1, 1, 2, 4])):
        at = generator.choice([i for i, token in enumerate(tokens) if not token.isspace()])
        other = generator.randrange(len(tokens))
        match generator.randrange(6):
            case 0:
                del tokens[at : at + generator.choice([1, 2, 8])]
            case 1:
                tokens[at:at] = tokens[other : other + generator.choice([1, 2, 8])]
            case 2:
                tokens[at] = generator.choice(_ODD)
            case _:
                tokens[at] = generator.choice(words) if tokens[at][0].isalnum() else tokens[other]
    return "".join(tokens)
