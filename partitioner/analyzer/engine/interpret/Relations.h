// Relations between the fields of a handle, or between globals, over calls in any order.
//
// Each starts out believed, and is loosened or dropped when a call leaves a state that breaks it.
#pragma once

#include "memory/Access.h"

namespace engine {

/// An integer, or a pointer to an allocation.
struct Quantity {
  BytePlace Place; // a handle's fields have no object
  unsigned Size = 0;
  bool IsPointer = false;
};

class RelationSet {
public:
  using Locator = std::function<std::span<Cell>(const Quantity &)>;

  RelationSet() = default;
  explicit RelationSet(std::vector<Quantity> Chosen);

  /// Takes a state that a call leaves. False if the relations already cover it.
  bool keep(Domain &Dom, const Locator &Find);
  /// Adds them to the facts of the path, and names the cells to match.
  void recall(Domain &Dom, Memory &Mem, const Locator &Find) const;
  /// False if there were none.
  bool forgetAllocations();
  const std::vector<Quantity> &quantities() const { return Quantities; }

private:
  enum class Shape : uint8_t {
    Difference, // A - B <= Most
    Sum,        // A + B <= Most
    Fits,       // if B is live, A * Scale - its size <= Most
    Implies,    // if B is not live, A is zero
  };
  struct Relation {
    Shape Kind;
    size_t A, B;
    Int Scale = 1, Most = -Infinite;
    unsigned Loosened = 0;
  };

  void addScales(Domain &Dom, size_t Pointer, const Value &Ptr, const std::vector<Linear> &Values);
  static bool loosen(Solver &Numbers, Relation &Each, const Linear &Form);

  std::vector<Quantity> Quantities;
  std::vector<Relation> Relations;
  std::set<size_t> SeenLive;
  bool Kept = false;
};

} // namespace engine
