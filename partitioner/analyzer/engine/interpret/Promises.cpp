// The compiler believes `pure`, `const` and `restrict`, and drops or moves code by them. So a call
// is held to what its function declares.
#include "domain/Transfer.h"
#include "interpret/Interpreter.h"

namespace engine {

namespace {

/// Whether a byte is in the array of a pointer, and not known to lie before it.
bool pointsAt(const Domain &Dom, const Value &Ptr, BytePlace Place) {
  return std::ranges::any_of(Dom.Regions[Ptr.Rgn].Targets, [&](const Target &Tgt) {
    const int64_t First = Tgt.Step || Ptr.Num ? Tgt.Low : Tgt.Offset + int64_t(Ptr.Bits);
    return Tgt.Obj == Place.Obj && First <= Place.Offset && Place.Offset < Tgt.High;
  });
}

} // namespace

/// Those that are `restrict`, and may equal another argument.
std::vector<Value> Interpreter::repeatedArguments(const Function &Fn, const Invocation &Call) {
  const auto MayEqual = [&](const Value &One, const Value &Other) {
    const auto IsShared = [&](const Target &Tgt) {
      return !Tgt.ended() && !Mem[Tgt.Obj].Summary &&
             std::ranges::count(Dom.Regions[Other.Rgn].Targets, Tgt.Obj, &Target::Obj);
    };
    if (&One == &Other || std::ranges::none_of(Dom.Regions[One.Rgn].Targets, IsShared))
      return false;
    const Value Same = calculate(Dom, {Opcode::Equal, uint8_t(Dom.PointerWidth)}, One, Other);
    return !Dom.Numbers.proves(Dom.numberOf(Same, 1) * -1, Effort::Usual);
  };
  std::vector<Value> All;
  for (const size_t Index : Fn.Restricted)
    if (Index >= Call.hidden() && Index - Call.hidden() < Call.count())
      if (const Value &Own = Call[Index - Call.hidden()];
          std::ranges::any_of(Call.Arguments, [&](auto &Other) { return MayEqual(Own, Other); }))
        All.push_back(Own);
  return All;
}

bool Interpreter::holdToPromises(Function &Fn, Invocation &Call) {
  const std::vector<Value> Repeated = repeatedArguments(Fn, Call);
  if (!Path.Frame || (Repeated.empty() && !Fn.IsPure))
    return dispatch(Fn, Call);
  const auto Earlier = std::exchange(Path.Actions.Effects, 0);
  const Memory::Scope Scope = Mem.openScope();
  const bool Returned = dispatch(Fn, Call);
  const Footprint Touched = Mem.closeScope(Scope);
  const bool Acts = Path.Actions.Effects & (Effect::Random | Effect::Declassify | Effect::Stateful |
                                            Effect::Heap | Effect::Abort);
  Path.Actions.Effects |= Earlier;

  const std::string Name = "`" + Fn.Name + "`";
  for (const Value &Each : Repeated)
    if (std::ranges::any_of(Touched.Writes,
                            [&](BytePlace Place) { return pointsAt(Dom, Each, Place); }))
      return Checker.refuse(Call.Site,
                            "two arguments of " + Name + " may be equal, but one is `restrict`",
                            "drop `restrict`, or work on a copy");
  // A large struct is passed and returned in the caller's memory.
  const auto IsCallers = [&](BytePlace Place) {
    const Object &Obj = Mem[Place.Obj];
    bool IsPassed = Call.hidden() && pointsAt(Dom, Call.Arguments[0], Place);
    for (size_t I = Call.hidden(); I < Fn.Parameters.size(); I++)
      IsPassed |= Fn.Parameters[I].PointsToCopy && pointsAt(Dom, Call[I - Call.hidden()], Place);
    return !IsPassed && !Obj.Constant && Obj.Var->Kind != Variable::Storage::Temporary;
  };
  const char *Breach =
      !Fn.IsPure                                       ? nullptr
      : Acts                                           ? "may end the call, or has another effect"
      : std::ranges::any_of(Touched.Writes, IsCallers) ? "writes memory"
      : Fn.IsConst && std::ranges::any_of(Touched.Reads, IsCallers, &ByteRead::Place)
          ? "reads memory"
          : nullptr;
  if (!Breach)
    return Returned;
  return Checker.refuse(
      Call.Site,
      Name + (Fn.IsConst ? " is declared `const`, but " : " is declared `pure`, but ") + Breach,
      "drop the attribute, by which the compiler may leave this call out");
}

} // namespace engine
