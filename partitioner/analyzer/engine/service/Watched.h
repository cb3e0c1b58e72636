// Which parts of the kept states a further try watches, going by an earlier one.
#pragma once

#include "interpret/World.h"

namespace engine {

void chooseRelations(World &Earlier, World &W);
void choosePhases(World &Earlier, World &W);

} // namespace engine
