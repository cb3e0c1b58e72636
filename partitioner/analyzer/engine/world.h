// What the parts of the engine share.
#pragma once

#include "findings.h"
#include "program.h"

// The labels of a kind of handle, a global or an allocation, over all calls in any order.
struct State {
  std::vector<Cell> cells;
  bool exists = false, changes = false;
  unsigned version = 0;
};

struct World {
  explicit World(const Request &request)
      : request(request), program(request, memory, domain), findings(program.sites) {
    findings.timingOnly = request.optimised;
  }

  const Request &request;
  Memory memory;
  Domain domain;
  Program program;
  Traces traces;
  Findings findings;

  std::map<std::string, State> kinds;
  std::map<ObjectId, State> lasting;

  // Of the entry that is running: the states that it depends on, and the secrets that it keeps.
  const Function *running = nullptr;
  std::map<const State *, unsigned> consulted;
  std::unordered_set<Identity> kept;

  // state.cpp
  // Joins what a call leaves behind into a state, and refuses what must not be kept.
  void keep(State &state, const std::vector<Cell> &cells, const std::string &name, SiteId site);
  // A byte of a state as a later call finds it.
  static Cell recall(const Cell &cell, Label stage);
  // Reports at the step to blame for where a value is now, or at `site` if there is none.
  void blame(const std::string &rule, TraceId trace, SiteId site, const std::string &message,
             const std::string &fix, const std::string &lastNote);
};

inline constexpr const char *EndorseFix =
    "mark the input SPLIT_CHOSEN(\"why\") if the scheme is secure for every value of it; "
    "otherwise compute the value in the TA";
