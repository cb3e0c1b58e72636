// The search for what holds at the head of a loop.
//
// Each integer or pointer that the loop changes gets a symbol, or a multiple of the count of
// iterations if it moves by a constant. Bounds on these start as tight as the entry allows, and are
// loosened until one pass through the body keeps them. The loop's own tests suggest how far.
#pragma once

#include "memory/Access.h"

namespace engine {

class LoopInvariant {
public:
  /// Whether a place may be read before the next iteration writes it.
  using Liveness = std::function<bool(BytePlace)>;

  /// How the bounds ended when this loop was last solved on this call path. Starting from there
  /// saves passes, which matters in nested loops. Any start is sound.
  struct Hint {
    unsigned Solved = 0;
    std::vector<Interval> Ranges;
    bool Misled = false;
  };

  /// `Previous` and `Now` are memory at two arrivals in a row. The search starts from the second.
  LoopInvariant(Memory &Mem, Domain &Dom, Liveness IsLive, const Delta &Previous, const Delta &Now,
                Hint &Last);

  /// Takes memory at the end of a pass. False if the head already covers it.
  /// If the pass left something `Unproved`, a bound that its tests suggest is a change too.
  bool widen(const Delta &Now, bool Unproved);
  /// Memory at the head. It also makes the facts of the path those of the head.
  const Delta &head();

private:
  struct Induction {
    unsigned Size = 0;
    bool Pointer = false, Signed = false, Abandoned = false;
    Linear Entry, Base, Value; // a pointer's symbol counts steps from its base
    Int Step = 0; // for each iteration if it has no symbol, and otherwise for each unit of that
    SymbolId Own = 0;
    Interval Change; // of its symbol in one iteration, as first seen
  };
  struct Bound {
    Linear Form;
    Interval Range, Limit;
    std::set<Int> Above = {}, Below = {};
    bool Guess = false; // it is dropped as soon as it fails
    bool Assumed = false;
    unsigned Stretched = 0;
  };

  Delta combine(const Delta &Older, const Delta &Now);
  void combine(BytePlace Place, Scalar Older, Scalar Now, std::span<Cell> Out);
  Scalar atEntry(BytePlace Place, Scalar Older, std::array<Cell, 8> &Room) const;
  std::optional<Linear> numberIn(Scalar Cells, bool Pointer);
  bool isArbitrary(const Linear &E, unsigned Width) const;
  void begin(Induction &Var, const Linear &Before, const Linear &After);
  void step(Induction &Var, const Linear &After);
  void giveSymbol(Induction &Var, const Linear &Before, const Linear &After);
  Bound &boundOn(const Linear &Form, bool Guess);
  void guess(const Linear &E, bool Lower, bool Upper);
  void learnFromTests();
  void assume(Bound &Each);
  void loosen(Bound &Each);
  bool dependsOnItself(const Linear &E, SymbolId Own, unsigned Depth, bool Whole) const;

  Memory &Mem;
  Domain &Dom;
  Solver &Numbers;
  Liveness IsLive;
  Hint &Last;
  std::vector<FormId> FirstBounds; // in the order of the hint
  std::map<FormId, Bound> Unhinted;
  Delta Start, Head;
  PathFacts StartFacts;
  SymbolId FirstOwn, Counter = 0;
  std::map<BytePlace, Induction> Variables;
  std::map<FormId, Bound> Bounds;
  /// What each of the loop's symbols is on entry, and after the pass that has just ended.
  std::map<SymbolId, Linear> Initial, Next;
  size_t FirstTest = 0;
  unsigned Passes = 0;
  bool Changed = false, Spread = false;
};

} // namespace engine
