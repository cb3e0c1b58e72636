#include "rules/Trace.h"

#include <algorithm>

namespace engine {

namespace {

/// A longer trace is cut in the middle, for the reader's sake. No verdict depends on it.
constexpr size_t StepsKeptAtEachEnd = 7;

bool outlivesCall(const Variable *Var) {
  return Var && Var->Kind != Variable::Storage::Local && Var->Kind != Variable::Storage::Temporary;
}

} // namespace

ContextId TraceTable::enter(ContextId Caller, SiteId Site, const Function *Callee) {
  auto [Entry, Added] = ContextIds.try_emplace({Caller, Site, Callee}, Contexts.size());
  if (Added)
    Contexts.push_back({Caller, Site, Callee});
  return Entry->second;
}

TraceId TraceTable::origin(SiteId Site, const std::string &Note, Kind K) {
  auto [Entry, Added] = Origins.try_emplace({Site, Note}, Nodes.size());
  if (Added)
    Nodes.push_back(
        {.Origin = Entry->second, .How = K, .Site = Site, .Note = &Entry->first.second});
  return Entry->second;
}

TraceId TraceTable::extend(TraceId Parent, Kind K, ContextId Context, SiteId Site,
                           const Variable *Into) {
  const TraceId Origin = Nodes[Parent].Origin;
  auto [Entry, Added] = Steps.try_emplace({Context, Site, Origin, K, Into}, Nodes.size());
  if (Added)
    Nodes.push_back({Parent, Origin, K, Context, Site, Into});
  return Entry->second;
}

TraceStep TraceTable::source(TraceId Id) const {
  const Node &Origin = Nodes[Nodes[Id].Origin];
  return {Origin.Site, describe(Origin)};
}

TraceId TraceTable::culprit(TraceId Id) const {
  TraceId At = Id;
  while (Nodes[At].How == Kind::CopyOfMixedArray)
    At = Nodes[At].Parent;
  return isOrigin(At) ? Id : At;
}

const Function *TraceTable::entry(TraceId Id) const {
  ContextId At = Nodes[Id].Context;
  while (Contexts[At].Caller)
    At = Contexts[At].Caller;
  return Contexts[At].Fn;
}

std::string TraceTable::describe(const Node &Node) const {
  switch (Node.How) {
  case Kind::Origin:
  case Kind::Unwritten:
  case Kind::Padding:
    return Node.Note ? *Node.Note : "";
  case Kind::Control:
    return "decides this branch, and so all that it writes";
  case Kind::Return:
    return "is returned";
  case Kind::Call:
    return "passes through this call";
  default:
    return Node.Into && !Node.Into->Name.empty() ? "flows into `" + Node.Into->Name + "`"
                                                 : "is stored";
  }
}

std::vector<TraceStep> TraceTable::path(TraceId Id, ContextId SeenFrom) const {
  std::set<ContextId> Open{0};
  for (ContextId At = SeenFrom; At; At = Contexts[At].Caller)
    Open.insert(At);

  std::vector<TraceStep> Steps;
  const Variable *LastInto = nullptr;
  for (TraceId At = Id; At; At = Nodes[At].Parent) {
    const Node &Node = Nodes[At];
    TraceStep Step{Node.Site, describe(Node)};
    const bool LeavesItsMark = outlivesCall(Node.Into) && Node.Into != LastInto;
    LastInto = Node.Into;
    // An entry's own statements always show.
    for (ContextId In = Node.Context;
         !LeavesItsMark && !Open.contains(In) && Contexts[In].Caller != 0; In = Contexts[In].Caller)
      Step = {Contexts[In].Site, "passes through `" + Contexts[In].Fn->Name + "`"};
    if (Node.How == Kind::Store && Open.contains(Node.Context) && Node.Site == 0)
      Step.Site = Contexts[Node.Context].Site; // an argument arrives
    if (Step.Site && (Steps.empty() || Steps.back().Site != Step.Site || !Node.Parent))
      Steps.push_back(std::move(Step));
  }
  std::ranges::reverse(Steps);
  if (Steps.size() > 2 * StepsKeptAtEachEnd)
    Steps.erase(Steps.begin() + StepsKeptAtEachEnd, Steps.end() - StepsKeptAtEachEnd);
  return Steps;
}

} // namespace engine
