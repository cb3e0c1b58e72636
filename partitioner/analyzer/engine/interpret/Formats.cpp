// What variable arguments, and the formats and the log of partitioner/libc, ask of the engine.
#include "domain/Transfer.h"
#include "interpret/Library.h"

namespace engine {

/// On 32 bits, va_arg rounds its pointer to reach an argument of 64.
bool Library::alignArgument(Invocation &Call) {
  const Region Rgn = Dom.Regions.resolve(Call[0].pointer());
  if (!Rgn.exact() || Call[0].Num || Dom.PointerWidth != 32 || !Call[1].known() ||
      Call[1].Bits != uint32_t(-8) || !pointsIntoStack(Rgn) ||
      Mem[Rgn.Targets[0].Obj].Var->Name != FurtherName)
    return Checker.refuse(Call.Site, "an address that is rounded cannot be analysed",
                          "align the variable with `_Alignas` instead");
  Path.Actions.Effects |= Effect::NotMemoisable;
  Call.Result.at(0) = Call[0];
  Call.Result[0].Bits -= Rgn.Targets[0].Offset % 8;
  return true;
}

/// A secret that has been reported is taken for public, so that its digits are no further findings.
bool Library::observe(Invocation &Call) {
  // It depends on the branches around it, and must be logged in each call.
  Path.Actions.Effects |= Effect::NotMemoisable;
  Path.Actions.Seen.add({PerCall});
  Taint T = operandTaint(Call[0]);
  if ((T.Label & AnyAddress) && !T.Trace)
    T.Trace = Traces.origin(Call.Site, "this is an address");
  Checker.checkObserved(T, "the log", Call.Site);
  if (T.Label & (Secret | AnyAddress))
    Call.answer({PerCall});
  else
    Call.Result.at(0) = Call[0];
  return true;
}

bool Library::refuseFormat(Invocation &Call) {
  return Checker.refuse(Call.Site, "a format other than of integers and text cannot be analysed",
                        "use a constant format with only %d, %u, %x, %o, %c and %s");
}

} // namespace engine
