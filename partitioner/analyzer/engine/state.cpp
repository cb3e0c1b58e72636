#include "world.h"

namespace {

bool dangles(const Regions &regions, const Cell &cell) {
  return std::ranges::any_of(regions[cell.region].targets,
                             [](const Target &target) { return target.object & Memory::StackBit; });
}

} // namespace

void World::keep(State &state, const std::vector<Cell> &cells, const std::string &name,
                 SiteId site) {
  bool changed = !state.exists || cells.size() > state.cells.size();
  state.exists = true;
  state.cells.resize(std::max(cells.size(), state.cells.size()));
  for (size_t i = 0; i < cells.size(); i++) {
    Cell cell = cells[i];
    if (cell.label & Forged) {
      blame("forged-input", cell.trace, site, "untrusted host data influences " + name, EndorseFix,
            "stays in " + name + " after the call");
      cell.label = without(cell.label, Forged) | Chosen;
    }
    if (cell.region && dangles(domain.regions, cell)) {
      findings.add({"unsupported", site,
                    name + " keeps a pointer into a local, a parameter or a handle",
                    "keep a copy of the data, or an offset"});
      cell = Cell::unknown({});
    }
    if (!cell.region) {
      if (cell.label & AnySecret)
        domain.identities.collect(cell.identity, kept);
      cell.identity = 0;
    }
    cell.label = without(cell.label, Plain | PerCall | AnyHandle);
    cell = domain.join(state.cells[i], cell);
    cell.stamp = cell.exposedIn = 0;
    changed |= !cell.equivalent(state.cells[i]);
    state.cells[i] = cell;
  }
  state.version += changed;
}

Cell World::recall(const Cell &cell, Label stage) {
  Cell recalled = cell;
  if (!cell.known())
    recalled.label |= stage | (cell.label & Secret ? Plain : 0);
  return recalled;
}

void World::blame(const std::string &rule, TraceId trace, SiteId site, const std::string &message,
                  const std::string &fix, const std::string &lastNote) {
  const TraceId culprit = traces.culprit(trace);
  const bool located = traces.kind(culprit) != Traces::Kind::Origin && traces.site(culprit) &&
                       traces.entry(trace) == running;
  const SiteId at = located ? traces.site(culprit) : site;
  if (!findings.wanted(rule, at))
    return;
  std::vector<TraceStep> path = traces.path(trace, traces.context(culprit));
  path.push_back({site, lastNote});
  findings.add({rule, at, message, fix, std::move(path)});
}
