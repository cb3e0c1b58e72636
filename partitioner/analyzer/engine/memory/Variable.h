// What an object of memory stands for in the source.
#pragma once

#include "Request.h"
#include "domain/Linear.h"
#include "domain/Operation.h"

#include <functional>
#include <optional>

namespace engine {

/// Bytes that hold objects of a type with pointers.
struct TypedRange {
  int64_t Begin = 0, End = 0;
  const PointerLayout *Layout = nullptr;

  bool covers(int64_t Offset) const {
    return Begin <= Offset && Offset < End && Layout->covers(Offset - Begin);
  }
  bool includes(const TypedRange &Other) const {
    return Layout == Other.Layout && Begin <= Other.Begin && Other.End <= End &&
           (Other.Begin - Begin) % Layout->Stride == 0;
  }
};

/// Gives the innermost array, or else the scalar, that a byte of an object is in, if a type tells.
using RowFinder = std::function<std::optional<Interval>(int64_t)>;

struct Variable {
  enum class Storage : uint8_t { Local, Parameter, Global, Heap, Temporary };

  Storage Kind = Storage::Temporary;
  std::string Name;
  SiteId Site = 0;
  uint32_t Size = 0;
  bool Carried = false;                // stands for a register, so it is written before it is read
  mutable bool PartlyWritten = false;  // it was read where only some paths had written it
  std::vector<ByteRange> Scalars = {}; // in optimised IR: the members of a struct in no array
  mutable bool Scattered = false;      // it was written at an unknown index
  /// Tells by its offset whether a byte of a local is padding, for the words of a finding.
  std::function<bool(uint64_t)> IsPadding = {};
  mutable RowFinder RowAt = {};
  /// By its declaration, and by those of the pointers that have been made to point into it.
  mutable std::vector<TypedRange> Typed = {};

  /// Gives a copy of some bytes of another the types with links that they had. True if any had one.
  bool takeTypes(const Variable &From, Interval Bytes, int64_t Shift) const {
    bool Any = false;
    for (const TypedRange &Range : std::vector(From.Typed)) {
      const int64_t Stride = Range.Layout->Stride;
      const auto First = int64_t(std::max<Int>(Bytes.Low - Range.Begin, 0) / Stride * Stride);
      const TypedRange Moved{Range.Begin + First + Shift,
                             int64_t(std::min<Int>(Range.End, Bytes.High + 1)) + Shift,
                             Range.Layout};
      if (Range.Layout->Links.empty() || Moved.End <= std::max<Int>(Moved.Begin, Bytes.Low + Shift))
        continue;
      Any = true;
      if (std::ranges::none_of(Typed, [&](const TypedRange &Own) { return Own.includes(Moved); }))
        Typed.push_back(Moved);
    }
    return Any;
  }
  bool holdsPointerAt(int64_t Offset) const {
    return std::ranges::any_of(Typed, [&](auto &Range) { return Range.covers(Offset); });
  }
};

} // namespace engine
