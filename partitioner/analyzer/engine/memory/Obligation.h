// What is shown of each access: that it stays in bounds, that it may not, or that it cannot.
#pragma once

#include "domain/Domain.h"
#include "memory/Memory.h"

namespace engine {

/// A number of bytes: exactly `Most`, or any number up to it.
struct Extent {
  int64_t Most = Target::Unbounded;
  bool Exact = false;
  Taint Influence = {};

  static Extent of(uint64_t Size) {
    return {int64_t(std::min<uint64_t>(Size, Target::Unbounded)), true};
  }
};

struct Access {
  const Value &Ptr;
  int64_t Offset = 0;
  Extent Length;
  /// At an unknown offset it stands for the rest of the array, even if that is shorter.
  bool Clipped = false;
};

/// That the bytes of an access lie within their object, and within the member that the pointer last
/// selected. A buffer of the host counts at its longest, and whether an object is still alive is no
/// part of it.
struct Obligation {
  enum class Status : uint8_t { Proved, Open, Broken };
  /// In the order of their statuses.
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

  Cause Why = Cause::InBounds;
  /// The first object that the pointer may be in, if any.
  const Object *Obj = nullptr;

  Status status() const {
    return Why == Cause::InBounds ? Status::Proved
           : Why < Cause::Null    ? Status::Open
                                  : Status::Broken;
  }
};

Obligation judge(Memory &Mem, const RegionTable &Regions, const Access &Acc);

/// The worst that was found at each site, over all paths and calls.
class ObligationTable {
public:
  void record(SiteId Site, Obligation::Cause Why) {
    if (Site >= Worst.size())
      Worst.resize(Site + 1);
    Worst[Site] = std::max(Worst[Site].value_or(Why), Why);
  }

  /// Nothing if no access ran there.
  std::optional<Obligation::Cause> at(SiteId Site) const {
    return Site < Worst.size() ? Worst[Site] : std::nullopt;
  }

private:
  std::vector<std::optional<Obligation::Cause>> Worst;
};

} // namespace engine
