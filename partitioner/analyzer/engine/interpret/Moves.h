// Secret bytes that a loop passes from one place to the next.
#pragma once

#include "memory/Access.h"

namespace engine {

/// The search for a fixed point takes no notice of identities, and one pass moves a byte only one
/// step. This gives each byte of `Wider` that is on a longer chain of moves all the identities on
/// such chains. `Head` and `End` are memory before and after a pass. False if there is no chain.
bool spreadIdentities(IdentityTable &Ids, const Delta &Head, const Delta &End, Delta &Wider);

} // namespace engine
