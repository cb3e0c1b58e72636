#include "interpret/States.h"

namespace engine {

void States::keep(State &state, const std::vector<Cell> &cells, const std::string &name,
                  SiteId site) {
  bool changed = !state.exists || cells.size() > state.cells.size();
  state.exists = true;
  state.cells.resize(std::max(cells.size(), state.cells.size()));
  for (size_t i = 0; i < cells.size(); i++) {
    Cell cell = cells[i];
    rules.checkKept(cell, name, site);
    if (!cell.region())
      cell.payload = {};
    cell.label = without(cell.label, Plain | PerCall | AnyHandle);
    cell = domain.widen(state.cells[i], cell);
    cell.stamp = cell.exposedIn = 0;
    changed |= !cell.equivalent(state.cells[i]);
    state.cells[i] = cell;
  }
  state.version += changed;
}

Cell States::recall(const Cell &cell, Label stage) {
  Cell recalled = cell;
  if (!cell.known())
    recalled.label |= stage | (cell.label & Secret ? Plain : 0);
  return recalled;
}

} // namespace engine
