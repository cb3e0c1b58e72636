// Integers that follow from one small integer, value by value. No linear expression says what
// `v & -v` is, or that `v` shifted by its trailing zeros is odd, but a list of the cases does.
#pragma once

#include "domain/Solver.h"

namespace engine {

/// Every run that computed the integer had `Pivot` among `Cases`.
struct Table {
  Linear Pivot;
  Interval Cases;
  unsigned Width;
  std::vector<uint64_t> Values;

  /// An expression that is congruent to `Number`, and that the path knows to be within the values.
  Linear narrow(Solver &S, const Linear &Number) const;
};

class Tabulator {
public:
  struct Operand {
    const Linear &Number;
    NumberId Id;
  };

  /// Nothing unless both operands follow from one small integer, and every case is defined.
  std::optional<Table> calculate(Solver &S, const Operation &Op, Operand A, Operand B) const;
  /// The id must be of this one result, since the cases rest on the facts of its path.
  void keep(NumberId Id, Table Result) { Kept.emplace(Id, std::move(Result)); }

private:
  const Table *find(NumberId Id, unsigned Width) const;

  std::unordered_map<NumberId, Table> Kept;
};

} // namespace engine
