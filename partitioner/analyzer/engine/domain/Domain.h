// The lattice of cells and values.
//
// A cell stands for a set of concrete bytes, each with where it came from. One cell covers another
// if it stands for all that the other does: it has all its flags, hides no more, is known only if
// the other has that byte, and has no tighter bound. It also points wherever the other does and may
// be each secret that the other may be, unless it is labelled Address, which is neither followed
// nor let out.
//
// The interpreter relies on these laws, where equal means `Cell::equivalent`:
//
// - `join` covers both operands, and is commutative, associative and idempotent.
// - `widen` covers the join. A chain that is widened with any cells stops changing.
// - `assume` only narrows, and keeps every value that takes the edge.
// - Each function of Transfer.h covers every concrete result, and a byte of the result has the
//   labels of all the bytes on which it depends.
//
// tests/analysis/engine/ checks each of them.
#pragma once

#include "domain/Groups.h"
#include "domain/Solver.h"
#include "domain/Tables.h"
#include "domain/Value.h"

#include <optional>
#include <set>

namespace engine {

/// The values of a branch's condition that lead to one successor.
struct Edge {
  std::vector<uint64_t> Values;
  bool Complement = false; // it is taken for all other values instead
};

class Domain {
public:
  /// `Choice` is what decides between the two. It taints the result unless they are equal.
  Cell join(const Cell &A, const Cell &B, Taint Choice = {});
  Value join(const Value &A, const Value &B, unsigned Width, Taint Choice);
  /// Every fixed point is sought with this: that of a loop, and that over calls in any order.
  Cell widen(const Cell &Previous, const Cell &Next);
  /// What a condition is on an edge, or nothing if it cannot take that edge.
  std::optional<Value> assume(const Value &Condition, const Edge &E) const;

  Value pointerTo(Pointer Ptr, Taint T = {}) const { return Value::at(Ptr, PointerWidth, T); }

  // Scalars.cpp: the numbers of integers
  /// A new symbol if it has no expression yet.
  Linear numberOf(const Value &V, unsigned Width, uint32_t Site = 0);
  void setNumber(Value &V, const Linear &E, unsigned Width);
  /// The integer in these cells. Those that had no expression get one, so that a test of this load
  /// also tells about the next.
  Linear name(std::span<Cell> Cells, uint32_t Site);
  Progression rangeOf(const Linear &E);
  Progression rangeOf(const Value &V, unsigned Width);

  // Scalars.cpp: those of pointers
  Value pointerTo(Region Rgn, const Linear &Offset, Taint T);
  void setRegion(Value &Ptr, Region Rgn);
  /// What it adds to the offsets of its targets.
  Linear offsetOf(const Value &Ptr);
  /// Moves the first target to the start of its array, and gives the offset from there.
  Linear rebase(Region &Rgn, const Value &Ptr);
  uint32_t nextInstance() { return ++Instances; }
  bool lacksInstance(RegionId Id) const;
  void namePointer(Value &Ptr);
  /// Drops the targets that the facts of the path rule out.
  void settle(Value &Ptr);
  bool supposeTag(const Region &Rgn, uint32_t Tag);
  Linear whichOf(Region &Rgn);
  /// Adds a target that no access fits, for when the condition is zero.
  void strayUnless(Region &Rgn, const Linear &Inside);

  // Scalars.cpp: joins of whole scalars
  /// Where two paths meet.
  void join(Scalar A, Scalar B, std::span<Cell> Out, Meeting &Paths,
            const std::function<Taint(const Cell &, const Cell &)> &Choice);
  /// Gives `Out`, which is the join of the cells one by one, a number or a pointer that covers
  /// both.
  void joinScalar(Scalar A, Scalar B, std::span<Cell> Out, Meeting *Paths);
  /// Makes `Out` a pointer that covers both and has no symbol. Only if it `MayGrow` does it get a
  /// range of offsets that `Old` lacks.
  void forgetSymbols(Scalar Old, Scalar New, std::span<Cell> Out, bool MayGrow);
  /// Makes the cells cover `Other` too.
  void weaken(std::span<Cell> Into, Scalar Other, Taint Choice);
  /// The join, with a guard. The condition comes from `Solver::notNegative`.
  Cell choose(const Linear &Condition, const Cell &Yes, const Cell &No, Taint Choice);
  /// Puts a joined cell into the group that its cause and the standings of its sides give it.
  void regroup(Cell &Joined, std::vector<Int> Cause, GroupTable::Group One,
               GroupTable::Group Other);
  /// A cell without the sides of its guard that the facts of the path rule out.
  Cell resolve(const Cell &C);
  /// The first join in its guard of which the path allows both sides, or zero.
  JoinId openJoin(const Cell &C);

  /// Symbols mean nothing from one call of an entry to the next.
  void forgetSymbols() {
    Numbers = {};
    Numbers.Exacting = Numbers.Suspects = Exacting;
    Tables = {};
    Guards.clear();
    Instances = 0;
  }

  RegionTable Regions;
  IdentityTable Identities;
  GroupTable Groups{Identities};
  Solver Numbers;
  Tabulator Tables;
  RangeTable Ranges;
  /// Whether integers have numbers at all, and whether joins make guards.
  bool Symbolic = false, Guarding = false;
  bool Exacting = false, Thorough = false;
  /// Pointers to two objects of one group may be equal. So may, or may not, two into a summary.
  std::map<ObjectId, unsigned> Aliases;
  std::set<ObjectId> Summaries;
  /// In bits, from the module's data layout.
  unsigned PointerWidth = 0;

private:
  struct Guard {
    JoinId Id;
    std::array<Cell, 2> Sides;
  };

  Linear anyOf(const Progression &Range, uint32_t Site);
  std::optional<Value> joinPointers(const Value &A, const Value &B, Meeting *Paths);
  /// Whether it is known, or its expression fits the signed type on the path that has these facts.
  bool fitsSigned(const Value &V, unsigned Width, const PathFacts &Facts);
  bool worthGuarding(const Cell &A, const Cell &B) const;
  void guard(Cell &Joined, JoinId Id, std::array<Cell, 2> Sides, Taint Choice);

  std::deque<Guard> Guards;
  uint32_t Instances = 0;
  std::map<std::tuple<ObjectId, int64_t, int64_t>, uint32_t> Tags;
};

} // namespace engine
