// Tells a bound that is wrong from one that the solver is only too weak to prove.
//
// It looks for values of the symbols that the facts of the path allow and that break the bound,
// computing products, quotients, shifts and bitwise operations exactly. No verdict of safety rests
// on it: it only decides whether an access gets a guard or a finding.
#pragma once

#include "domain/Solver.h"

namespace engine {

/// True if no values break the bound, or if it is only unproved because nothing is known of a
/// number that the host has no say in. False if the search is not finished when `Fuel` is spent.
/// `Choice` is what selected the object, if there were several.
bool isImprecision(Solver &Numbers, const Linear &NotNegative, const Linear &Choice, int64_t &Fuel);

} // namespace engine
