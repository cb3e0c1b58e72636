// The lattice of cells and values.
//
// A cell stands for a set of concrete bytes, each with where it came from. One cell covers another
// if it stands for all that the other does: it has all its flags, is known only if the other has
// that byte, and has no tighter bound. It also points wherever the other does and may be each
// secret that the other may be, unless it is labelled Address, which is neither followed nor let
// out.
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

#include "domain/Value.h"

#include <optional>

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
  /// The most that an unknown integer can be, if all its bytes are of one number.
  std::optional<uint64_t> upperBound(const Value &V) const;

  RegionTable Regions;
  IdentityTable Identities;
  NumberTable Numbers;
  /// In bits, from the module's data layout.
  unsigned PointerWidth = 0;

private:
  Payload join(Payload A, Payload B);
};

} // namespace engine
