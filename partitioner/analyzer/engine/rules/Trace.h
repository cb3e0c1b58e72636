// The paths by which secret and forged values came to be where they are.
#pragma once

#include "ir/Code.h"

#include <tuple>

namespace engine {

using ContextId = uint32_t; // a call path; zero for none

struct TraceStep {
  SiteId site = 0;
  std::string note;
};

class Traces {
public:
  enum class Kind : uint8_t {
    Origin,
    Store,
    // A copy of a whole array that is partly public. The fault is where the secret got into it.
    CopyOfMixedArray,
    Control,
    Return,
    Call,
  };

  Traces() : nodes(1), contexts(1) {}

  ContextId enter(ContextId caller, SiteId site, const Function *callee);

  TraceId origin(SiteId site, const std::string &note);
  // A value from one origin that reaches one site again keeps its first path, so that loops
  // do not make traces grow.
  TraceId extend(TraceId parent, Kind kind, ContextId context, SiteId site,
                 const Variable *into = nullptr);

  Kind kind(TraceId id) const { return nodes[id].kind; }
  SiteId site(TraceId id) const { return nodes[id].site; }
  TraceStep source(TraceId id) const;
  // The step to point at when a value ends up where it must not be.
  TraceId culprit(TraceId id) const;
  // The flow, with calls that have returned folded into one step each.
  std::vector<TraceStep> path(TraceId id, ContextId seenFrom) const;
  ContextId context(TraceId id) const { return nodes[id].context; }
  // The entry in which the last step was taken.
  const Function *entry(TraceId id) const;

private:
  struct Node {
    TraceId parent = 0, origin = 0;
    Kind kind = Kind::Origin;
    ContextId context = 0;
    SiteId site = 0;
    const Variable *into = nullptr;
    const std::string *note = nullptr;
  };
  struct Context {
    ContextId caller = 0;
    SiteId site = 0;
    const Function *function = nullptr;
  };

  std::string describe(const Node &node) const;

  std::vector<Node> nodes;
  std::vector<Context> contexts;
  std::map<std::tuple<ContextId, SiteId, const Function *>, ContextId> contextIds;
  std::map<std::pair<SiteId, std::string>, TraceId> origins;
  std::map<std::tuple<ContextId, SiteId, TraceId, Kind, const Variable *>, TraceId> steps;
};

} // namespace engine
