#include "interpret/States.h"

namespace engine {

void StateTable::keep(KeptState &State, const std::vector<Cell> &Cells, const std::string &Name,
                      SiteId Site) {
  bool Changed = !State.Exists || Cells.size() > State.Cells.size();
  State.Exists = true;
  State.Cells.resize(std::max(Cells.size(), State.Cells.size()));
  for (size_t I = 0; I < Cells.size(); I++) {
    Cell C = Cells[I];
    Checker.checkKept(C, Name, Site);
    if (!C.region())
      C.Held = {};
    C.Label = without(C.Label, Plain | PerCall | AnyHandle);
    C = Dom.widen(State.Cells[I], C);
    C.Stamp = C.ExposedIn = 0;
    Changed |= !C.equivalent(State.Cells[I]);
    State.Cells[I] = C;
  }
  State.Version += Changed;
}

Cell StateTable::recall(const Cell &C, LabelSet Stage) {
  Cell Recalled = C;
  if (!C.known())
    Recalled.Label |= Stage | (C.Label & Secret ? Plain : 0);
  return Recalled;
}

} // namespace engine
