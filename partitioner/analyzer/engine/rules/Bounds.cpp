// What becomes of an access that is not proved. The source is assumed to be memory-safe, so an open
// obligation is taken to hold, and a broken one is either refused or taken to be on no real path.
#include "rules/Rules.h"

namespace engine {

// Under an undecided branch, in a loop or in code that is handed the object, an access past its end
// is usually on a path that no length can take, such as a whole block of a shorter message.
bool Rules::assumedUnreachable(const Object &object, SiteId site) const {
  const Frame &frame = *path.frame;
  const auto straight = [&](const Block &block) {
    return block.loop == NoBlock && std::ranges::count(block.ops, site, &Op::site);
  };
  const bool own = !frame.caller || object.id >= (frame.firstObject | Memory::StackBit);
  return path.undecided && !object.unsized &&
         !(own && std::ranges::any_of(frame.function.blocks, straight));
}

bool Rules::checkBroken(const Obligation &obligation, SiteId site) {
  if (obligation.cause == Obligation::Cause::Null)
    return false;
  if (obligation.cause == Obligation::Cause::NoPointer)
    return refuse(site,
                  "this pointer comes from an integer, from the host or from unwritten memory",
                  "derive pointers from objects alone, by adding offsets to them");
  const Object &object = *obligation.object;
  if (object.function)
    return refuse(site, "a function's code is used as data", "remove this access");
  const std::string &name = object.variable->name;
  if (object.external)
    return refuse(
        site,
        "`" + name +
            (object.unsized ? "` is larger than the limit of 4 MiB" : "` has no definition"),
        "add the file that defines it to the sources, within the limit of 4 MiB");

  path.activity.imprecise = true;
  if (assumedUnreachable(object, site)) {
    sites[site].hostIndex = true;
    return false;
  }
  return refuse(site,
                "access outside the " + std::to_string(object.size()) + " bytes of " +
                    (name.empty() ? "an object" : "`" + name + "`"),
                object.unsized ? "give the array a fixed size" : "correct the offset or the size");
}

} // namespace engine
