#include "rules/Trace.h"

#include <algorithm>

namespace engine {

namespace {

// A longer trace is cut in the middle, for the reader's sake. No verdict depends on it.
constexpr size_t StepsKeptAtEachEnd = 7;

bool outlivesCall(const Variable *variable) {
  return variable && variable->storage != Variable::Storage::Local &&
         variable->storage != Variable::Storage::Temporary;
}

} // namespace

ContextId Traces::enter(ContextId caller, SiteId site, const Function *callee) {
  auto [entry, added] = contextIds.try_emplace({caller, site, callee}, contexts.size());
  if (added)
    contexts.push_back({caller, site, callee});
  return entry->second;
}

TraceId Traces::origin(SiteId site, const std::string &note) {
  auto [entry, added] = origins.try_emplace({site, note}, nodes.size());
  if (added)
    nodes.push_back({.origin = entry->second, .site = site, .note = &entry->first.second});
  return entry->second;
}

TraceId Traces::extend(TraceId parent, Kind kind, ContextId context, SiteId site,
                       const Variable *into) {
  const TraceId origin = nodes[parent].origin;
  auto [entry, added] = steps.try_emplace({context, site, origin, kind, into}, nodes.size());
  if (added)
    nodes.push_back({parent, origin, kind, context, site, into});
  return entry->second;
}

TraceStep Traces::source(TraceId id) const {
  const Node &origin = nodes[nodes[id].origin];
  return {origin.site, describe(origin)};
}

TraceId Traces::culprit(TraceId id) const {
  TraceId at = id;
  while (nodes[at].kind == Kind::CopyOfMixedArray)
    at = nodes[at].parent;
  return nodes[at].kind == Kind::Origin ? id : at;
}

const Function *Traces::entry(TraceId id) const {
  ContextId at = nodes[id].context;
  while (contexts[at].caller)
    at = contexts[at].caller;
  return contexts[at].function;
}

std::string Traces::describe(const Node &node) const {
  switch (node.kind) {
  case Kind::Origin:
    return node.note ? *node.note : "";
  case Kind::Control:
    return "decides this branch, and so all that it writes";
  case Kind::Return:
    return "is returned";
  case Kind::Call:
    return "passes through this call";
  default:
    return node.into && !node.into->name.empty() ? "flows into `" + node.into->name + "`"
                                                 : "is stored";
  }
}

std::vector<TraceStep> Traces::path(TraceId id, ContextId seenFrom) const {
  std::set<ContextId> open{0};
  for (ContextId at = seenFrom; at; at = contexts[at].caller)
    open.insert(at);

  std::vector<TraceStep> steps;
  const Variable *lastInto = nullptr;
  for (TraceId at = id; at; at = nodes[at].parent) {
    const Node &node = nodes[at];
    TraceStep step{node.site, describe(node)};
    const bool leavesItsMark = outlivesCall(node.into) && node.into != lastInto;
    lastInto = node.into;
    // An entry's own statements always show.
    for (ContextId in = node.context;
         !leavesItsMark && !open.contains(in) && contexts[in].caller != 0; in = contexts[in].caller)
      step = {contexts[in].site, "passes through `" + contexts[in].function->name + "`"};
    if (node.kind == Kind::Store && open.contains(node.context) && node.site == 0)
      step.site = contexts[node.context].site; // an argument arrives
    if (step.site && (steps.empty() || steps.back().site != step.site || !node.parent))
      steps.push_back(std::move(step));
  }
  std::ranges::reverse(steps);
  if (steps.size() > 2 * StepsKeptAtEachEnd)
    steps.erase(steps.begin() + StepsKeptAtEachEnd, steps.end() - StepsKeptAtEachEnd);
  return steps;
}

} // namespace engine
