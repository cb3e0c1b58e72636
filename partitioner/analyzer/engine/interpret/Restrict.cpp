// The compiler believes `restrict`, and moves loads and stores by it. So the halves keep it only in
// the functions in which no call has another way to the bytes of such a parameter.
#include "interpret/Interpreter.h"

namespace engine {

namespace {

bool mayMeet(const Region &One, const Region &Other) {
  return std::ranges::any_of(One.Targets, [&](const Target &Own) {
    return std::ranges::any_of(Other.Targets, [&](const Target &Each) {
      return Own.Obj == Each.Obj && Own.Low < Each.High && Each.Low < Own.High;
    });
  });
}

} // namespace

bool Interpreter::watchRestricted(Function &Fn, Invocation &Call) {
  // The caller of an entry may be the user's own program.
  if (!Path.Frame)
    Fn.Restricted.clear();
  if (Fn.Restricted.empty())
    return dispatch(Fn, Call);
  const Memory::Scope Scope = Mem.openScope();
  const bool Returned = dispatch(Fn, Call);
  const Footprint Touched = Mem.closeScope(Scope);
  const auto IsAliased = [&](size_t Index) {
    const Value &Own = Call[Index - Call.hidden()];
    const Region &Rgn = Dom.Regions[Own.Rgn];
    const auto Meets = [&](RegionId Other) { return Other && mayMeet(Rgn, Dom.Regions[Other]); };
    const auto HasName = [&](const Target &Tgt) {
      const Object &Obj = Mem[Tgt.Obj];
      return !Obj.Constant &&
             (!Obj.Var || Obj.Var->Kind == Variable::Storage::Global || Obj.Owner.Obj);
    };
    return std::ranges::any_of(Rgn.Targets, HasName) ||
           std::ranges::any_of(
               Call.Arguments,
               [&](const Value &Each) { return &Each != &Own && Meets(Each.Rgn); }) ||
           std::ranges::any_of(Touched.Reads,
                               [&](const ByteRead &Read) { return Meets(Read.Content.region()); });
  };
  if (std::ranges::any_of(Fn.Restricted, IsAliased))
    Fn.Restricted.clear();
  return Returned;
}

} // namespace engine
