// What is shown of each access: that it stays in bounds, that it may not, or that it cannot.
#pragma once

#include "domain/Domain.h"
#include "memory/Memory.h"

namespace engine {

// A number of bytes: exactly `most`, or any number up to it.
struct Extent {
  int64_t most = Target::Unbounded;
  bool exact = false;
  Taint taint = {};

  static Extent of(uint64_t size) {
    return {int64_t(std::min<uint64_t>(size, Target::Unbounded)), true};
  }
};

struct Access {
  const Value &pointer;
  int64_t offset = 0;
  Extent extent;
  // At an unknown offset it stands for the rest of the array, even if that is shorter.
  bool clipped = false;
};

// That the bytes of an access lie within their object, and within the member that the pointer last
// selected. Whether the object is still alive is no part of it.
struct Obligation {
  enum class Status : uint8_t { Proved, Open, Broken };
  // In the order of their statuses.
  enum class Cause : uint8_t {
    InBounds,
    // Open: the analysis goes on with the places that are in bounds.
    MayBeNull,
    UnknownSize,
    PastMember,
    SmallerMember, // a remembered call is given one, and its accesses are not judged again
    UnknownLength,
    UnknownOffset,
    // Broken: no place is in bounds, and the path ends.
    Null,
    NoPointer,
    NoData, // a function, or a global that has no definition or is too large
    PastObject,
  };

  Cause cause = Cause::InBounds;
  // The first object that the pointer may be in, if any.
  const Object *object = nullptr;

  Status status() const {
    return cause == Cause::InBounds ? Status::Proved
           : cause < Cause::Null    ? Status::Open
                                    : Status::Broken;
  }
};

Obligation judge(Memory &memory, const Regions &regions, const Access &access);

// The worst that was found at each site, over all paths and calls.
class Obligations {
public:
  void record(SiteId site, Obligation::Cause cause) {
    if (site >= worst.size())
      worst.resize(site + 1);
    worst[site] = std::max(worst[site].value_or(cause), cause);
  }

  // Nothing if no access ran there.
  std::optional<Obligation::Cause> at(SiteId site) const {
    return site < worst.size() ? worst[site] : std::nullopt;
  }

private:
  std::vector<std::optional<Obligation::Cause>> worst;
};

} // namespace engine
