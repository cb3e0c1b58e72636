// Run-time guards: which unproved accesses deserve one, and what one does.
//
// The engine only names the places. It is then run again on source in which each has a call of a
// model below, and has to prove every access there as usual.
#include "domain/Counterexample.h"
#include "domain/Transfer.h"
#include "interpret/Interpreter.h"

namespace engine {

namespace {

constexpr unsigned GuardWidth = 64;
/// About a fifth of a second for each bound. A search that runs out leaves a finding.
constexpr int64_t FuelForOneBound = 8'000'000;

bool isHosts(LabelSet Label) { return Label & (Chosen | Forged); }

} // namespace

void MemoryAccessor::weigh(std::initializer_list<Linear> NotNegative, NumberId Which, SiteId Site) {
  // No guard could free the folded arrays, so the access stays a finding.
  if (Owners.used())
    return;
  bool *Imprecise = Checker.imprecisionAt(Site);
  for (const Linear &Bound : NotNegative) {
    if (!Imprecise || !*Imprecise || Dom.Numbers.proves(Bound, Effort::Usual))
      continue;
    const int64_t Given = std::min(FuelForOneBound, SearchFuel);
    int64_t Left = Given;
    // Once a line has a finding, its other bounds have not been tried hard.
    *Imprecise = isImprecision(Dom.Numbers, Bound, Dom.Numbers[Which], Left) ||
                 Dom.Numbers.proves(Bound, Effort::Utmost);
    SearchFuel -= Given - Left;
  }
}

/// Of a table that this call has filled at unknown indices, only the elements' ranges are kept.
void Interpreter::noteLoaded(const Value &Ptr, const Value &Loaded, SymbolId First) {
  if (Ptr.Rgn && !isHosts(Loaded.Label) && !(Loaded.Label & AnyHandle) &&
      std::ranges::all_of(Dom.Regions[Ptr.Rgn].Targets, [&](const Target &Tgt) {
        const Variable *Var = Mem[Tgt.Obj].Var;
        return Var && Var->Kind == Variable::Storage::Local && Var->Scattered;
      }))
    Dom.Numbers.markSince(First, Origin::Opaque);
}

/// A contract gives no range for a result. One with state may give back what the host has said.
void Interpreter::noteReturned(const Function &Callee, const Value &Result, SymbolId First) {
  const auto Contract = W.Req.Contracts.find(Callee.Name);
  if (Contract != W.Req.Contracts.end() && Contract->second.Twin.empty() &&
      !Contract->second.Stateful && !isHosts(Result.Label))
    Dom.Numbers.markSince(First, Origin::Opaque);
}

/// The call goes on only if `NotNegative` holds. It gives back its first argument.
bool Library::guard(Invocation &Call, const Linear &Number, const Linear &NotNegative) {
  Dom.setNumber(Call.Result.at(0) = Call[0], Number, GuardWidth);
  LabelSet Deciding = 0;
  for (const Value &Argument : Call.Arguments)
    Deciding |= operandTaint(Argument).Label;
  const bool MayFail = !Dom.Numbers.proves(NotNegative, Effort::Usual);
  if ((Deciding & (AnySecret | Address)) || (MayFail && (Path.Control.Label & AnySecret)))
    Checker.unguardable("would depend on a secret", Call.Site);
  else if (MayFail && (Heap.mayHaveCountless() || Owners.used()))
    Checker.unguardable("could not free all that this call has allocated", Call.Site);
  if (!MayFail)
    return true;
  // No later call sees the memory as it is here: the glue closes the handles that the entry may
  // write, and panics if it may write anything else that lasts.
  Path.Actions.Effects |= Effect::Abort;
  return Dom.Numbers.assume(NotNegative, {0, Infinite});
}

bool Library::guardAtMost(Invocation &Call) {
  const auto Natural = [&](const Value &V) {
    return Dom.Numbers.interpret(Dom.numberOf(V, GuardWidth), GuardWidth, false);
  };
  const Linear Number = Natural(Call[0]);
  return guard(Call, Number, Natural(Call[1]) - Number);
}

bool Library::guardNotZero(Invocation &Call) {
  const Linear Number = Dom.numberOf(Call[0], GuardWidth);
  return guard(Call, Number,
               calculateNumber(Dom.Numbers, {Opcode::NotEqual, GuardWidth}, Number, 0) - 1);
}

} // namespace engine
