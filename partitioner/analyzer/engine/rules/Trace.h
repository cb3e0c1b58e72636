// The paths by which secret and forged values came to be where they are.
#pragma once

#include "ir/Code.h"

#include <tuple>

namespace engine {

using ContextId = uint32_t; // a call path; zero for none

struct TraceStep {
  SiteId Site = 0;
  std::string Note;
};

class TraceTable {
public:
  enum class Kind : uint8_t {
    Origin,
    // Origins of a secret that is only what memory held before.
    Unwritten,
    Padding,
    Store,
    // A copy of a whole array that is partly public. The fault is where the secret got into it.
    CopyOfMixedArray,
    Control,
    Return,
    Call,
  };

  TraceTable() : Nodes(1), Contexts(1) {}

  ContextId enter(ContextId Caller, SiteId Site, const Function *Callee);

  TraceId origin(SiteId Site, const std::string &Note, Kind K = Kind::Origin);
  /// A value from one origin that reaches one site again keeps its first path, so that loops
  /// do not make traces grow.
  TraceId extend(TraceId Parent, Kind K, ContextId Context, SiteId Site,
                 const Variable *Into = nullptr);

  Kind kind(TraceId Id) const { return Nodes[Id].How; }
  bool isOrigin(TraceId Id) const { return Nodes[Id].Origin == Id; }
  Kind originKind(TraceId Id) const { return kind(Nodes[Id].Origin); }
  SiteId site(TraceId Id) const { return Nodes[Id].Site; }
  TraceStep source(TraceId Id) const;
  /// The step to point at when a value ends up where it must not be.
  TraceId culprit(TraceId Id) const;
  /// The flow, with calls that have returned folded into one step each.
  std::vector<TraceStep> path(TraceId Id, ContextId SeenFrom) const;
  ContextId context(TraceId Id) const { return Nodes[Id].Context; }
  /// The entry in which the last step was taken.
  const Function *entry(TraceId Id) const;

private:
  struct Node {
    TraceId Parent = 0, Origin = 0;
    Kind How = Kind::Origin;
    ContextId Context = 0;
    SiteId Site = 0;
    const Variable *Into = nullptr;
    const std::string *Note = nullptr;
  };
  struct Context {
    ContextId Caller = 0;
    SiteId Site = 0;
    const Function *Fn = nullptr;
  };

  std::string describe(const Node &Node) const;

  std::vector<Node> Nodes;
  std::vector<Context> Contexts;
  std::map<std::tuple<ContextId, SiteId, const Function *>, ContextId> ContextIds;
  std::map<std::pair<SiteId, std::string>, TraceId> Origins;
  std::map<std::tuple<ContextId, SiteId, TraceId, Kind, const Variable *>, TraceId> Steps;
};

} // namespace engine
