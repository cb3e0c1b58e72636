// The laws that domain/Domain.h states, each with planted faults that it must catch.
#pragma once

#include "domain/Transfer.h"

#include <functional>
#include <random>
#include <string>

namespace engine::laws {

/// The operations under test. A planted fault replaces one of them.
struct Subject {
  std::function<Cell(Domain &, const Cell &, const Cell &, Taint)> Join =
      [](Domain &Dom, const Cell &A, const Cell &B, Taint Choice) {
        return Dom.join(A, B, Choice);
      };
  std::function<Cell(Domain &, const Cell &, const Cell &)> Widen = &Domain::widen;
  std::function<std::optional<Value>(const Domain &, const Value &, const Edge &)> Assume =
      &Domain::assume;
  std::function<Value(Domain &, const Operation &, const Value &, const Value &)> Calculate =
      calculate;
  std::function<Value(Domain &, const Operation &, const Value &, const Value &, int64_t)> Advance =
      advance;
  std::function<Linear(Solver &, const Operation &, const Linear &, const Linear &)> Number =
      calculateNumber;
};

/// One run of a law, which is the same every time.
struct Trial {
  Subject Ops;
  Domain Dom = {};
  std::mt19937_64 Random{1};

  uint64_t below(uint64_t Count) { return Random() % Count; }
  bool oneIn(uint64_t Count) { return below(Count) == 0; }
};

struct Fault {
  const char *Name;
  void (*Plant)(Subject &);
};

/// Describes a case in which a law fails.
using Counterexample = std::optional<std::string>;

struct Law {
  const char *Name;
  Counterexample (*Check)(Trial &);
  std::vector<Fault> Faults;
};

std::vector<Law> latticeLaws();
std::vector<Law> transferLaws();
std::vector<Law> numberLaws();

/// What the processor computes, or nothing where LLVM leaves it undefined.
std::optional<uint64_t> execute(const Operation &Op, uint64_t A, uint64_t B);
uint64_t randomBits(Trial &T, unsigned Width);

/// Whether the pointer may be at that offset of that object.
inline bool mayPointAt(const Domain &Dom, Pointer Ptr, ObjectId Obj, int64_t Offset) {
  return std::ranges::any_of(Dom.Regions.resolve(Ptr).Targets, [&](const Target &Tgt) {
    if (Tgt.Obj != Obj || !Tgt.Step)
      return Tgt.Obj == Obj && Tgt.Offset == Offset;
    return Tgt.Low <= Offset && Offset <= Tgt.High && (Offset - Tgt.Offset) % Tgt.Step == 0;
  });
}

/// Whether an integer is among those that the value stands for.
inline bool contains(const Value &V, uint64_t Bits) {
  for (unsigned I = 0; I < 8; I++)
    if (V.known(I) && V.byte(I) != uint8_t(Bits >> (8 * I)))
      return false;
  return true;
}

} // namespace engine::laws
