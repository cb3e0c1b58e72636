// What becomes of an access that is not proved. The source is assumed to be memory-safe, so an open
// obligation is taken to hold, and a broken one is either refused or taken to be on no real path.
#include "rules/Rules.h"

namespace engine {

/// Under an undecided branch, in a loop or in code that is handed the object, an access past its
/// end is usually on a path that no length can take, such as a whole block of a shorter message.
bool Rules::assumedUnreachable(const Object &Obj, SiteId Site) const {
  const CallFrame &Frame = *Path.Frame;
  const auto Straight = [&](const CodeBlock &Block) {
    return Block.Loop == NoBlock && std::ranges::count(Block.Ops, Site, &Operation::Site);
  };
  const bool Own = !Frame.Caller || Obj.Id >= (Frame.FirstObject | Memory::StackBit);
  return Path.Undecided && !Obj.Unsized && !(Own && std::ranges::any_of(Frame.Fn.Blocks, Straight));
}

bool Rules::checkBroken(const Obligation &Ob, SiteId Site) {
  if (Ob.Why == Obligation::Cause::Null)
    return false;
  if (Ob.Why == Obligation::Cause::NoPointer)
    return refuse(Site,
                  "this pointer comes from an integer, from the host or from unwritten memory",
                  "derive pointers from objects alone, by adding offsets to them");
  const Object &Obj = *Ob.Obj;
  if (Obj.Fn)
    return refuse(Site, "a function's code is used as data", "remove this access");
  const std::string &Name = Obj.Var->Name;
  if (Obj.External)
    return refuse(Site,
                  "`" + Name +
                      (Obj.Unsized ? "` is larger than the limit of 4 MiB" : "` has no definition"),
                  "add the file that defines it to the sources, within the limit of 4 MiB");

  Path.Actions.Imprecise = true;
  if (assumedUnreachable(Obj, Site)) {
    Sites[Site].HostIndex = true;
    return false;
  }
  return refuse(Site,
                "access outside the " + std::to_string(Obj.size()) + " bytes of " +
                    (Name.empty() ? "an object" : "`" + Name + "`"),
                Obj.Unsized ? "give the array a fixed size" : "correct the offset or the size");
}

} // namespace engine
