// How much an access covers, where it may lie, and how it may fail.
#pragma once

#include "domain/Domain.h"
#include "memory/Memory.h"

namespace engine {

/// A number of bytes.
struct Extent {
  int64_t Least = 0, Most = Target::Unbounded;
  /// The number itself. If it is lost, the access stops at the end of its array by definition.
  Linear Count = Linear::lost();
  Taint Influence = {};

  bool exact() const { return Least == Most; }
  static Extent of(uint64_t Size) {
    const auto Clamped = int64_t(std::min<uint64_t>(Size, Target::Unbounded));
    return {Clamped, Clamped, Linear(Size)};
  }
};

/// An access may begin at every `Step`th byte from `First` to `Last`, and ends by `End`.
struct Reach {
  Object *Obj;
  int64_t First, Last, Step, End;
  uint32_t Tag = 0;
  bool Indexed = false;
  /// It may pass the model of an object of unknown size. Each of its bytes may then be any up to
  /// `End`, since the last cells stand for all that lies beyond.
  bool Smeared = false;
  Linear Room = Linear::lost(); // the size of the object in this call
  bool Sized = false;           // it is no larger than that

  /// Whether all places where it may start are the same within an element of this size.
  bool keepsStride(int64_t Stride) const { return First == Last || Step % Stride == 0; }
};

struct Reaches {
  std::vector<Reach> All;
  /// Of the last of them, in its object.
  Linear Offset = Linear::lost();

  bool smeared() const { return std::ranges::any_of(All, &Reach::Smeared); }
  bool exact() const { return All.size() == 1 && !All[0].Indexed; }
};

/// An access that is not shown to stay within its member.
struct Overrun {
  const Object &Obj;
  Interval Bytes; // from the start of the member
  int64_t Size;
  bool SizeVaries, IsMember;
};

} // namespace engine
