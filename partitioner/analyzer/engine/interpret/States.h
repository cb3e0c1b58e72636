// What outlives a call of an entry.
#pragma once

#include "rules/Rules.h"

namespace engine {

// The labels of a kind of handle, a global or an allocation, over all calls in any order.
struct State {
  std::vector<Cell> cells;
  bool exists = false;
  bool changes = false; // some entry writes it, or it is loaded from storage
  unsigned version = 0; // rises whenever it grows
};

class States {
public:
  States(Domain &domain, Rules &rules) : domain(domain), rules(rules) {}

  // Widens a state by what a call leaves behind, and refuses what must not be kept.
  void keep(State &state, const std::vector<Cell> &cells, const std::string &name, SiteId site);
  // Notes that the running entry depends on a state, and so must run again if that grows.
  void consult(const State &state) { consulted.emplace(&state, state.version); }
  // A byte of a state as a later call finds it.
  static Cell recall(const Cell &cell, Label stage);

  std::map<std::string, State> kinds;
  // With the allocations that outlive a call.
  std::map<ObjectId, State> globals;
  std::map<const State *, unsigned> consulted;

private:
  Domain &domain;
  Rules &rules;
};

} // namespace engine
