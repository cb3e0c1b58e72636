// What an object of memory stands for in the source.
#pragma once

#include "Request.h"
#include "domain/Operation.h"

#include <functional>

namespace engine {

/// Bytes that hold objects of a type with pointers.
struct TypedRange {
  int64_t Begin = 0, End = 0;
  const PointerLayout *Layout = nullptr;

  bool covers(int64_t Offset) const {
    return Begin <= Offset && Offset < End && Layout->covers(Offset - Begin);
  }
};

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
  /// By its declaration, and by those of the pointers that have been made to point into it.
  mutable std::vector<TypedRange> Typed = {};

  bool holdsPointerAt(int64_t Offset) const {
    return std::ranges::any_of(Typed, [&](auto &Range) { return Range.covers(Offset); });
  }
};

} // namespace engine
