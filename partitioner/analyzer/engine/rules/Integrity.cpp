// The rule forged-input.
#include "rules/Rules.h"

namespace engine {

Taint Rules::checkForged(Taint T, SiteId Site, Taint A, Taint B) {
  if (!forgedSecret(T.Label))
    return T;
  const bool ByBranch = Traces.kind(T.Trace) == TraceTable::Kind::Control;
  const SiteId At = ByBranch ? Traces.site(T.Trace) : Site;
  auto OnlySecret = [](Taint Operand) { return (Operand.Label & (Secret | Forged)) == Secret; };
  const TraceId SecretSource = OnlySecret(A) ? A.Trace : OnlySecret(B) ? B.Trace : 0;
  if (Findings.wanted(RuleId::ForgedInput, At)) {
    std::vector<TraceStep> Flow = Traces.path(T.Trace, Path.context());
    if (SecretSource)
      Flow.push_back({Traces.source(SecretSource).Site,
                      "meets a secret: " + Traces.source(SecretSource).Note});
    Findings.add(
        {RuleId::ForgedInput, At, "untrusted host data influences a secret", EndorseFix, Flow});
  }
  return {LabelSet(without(T.Label, Forged) | Chosen), SecretSource ? SecretSource : T.Trace};
}

void Rules::checkForged(Value &V, SiteId Site, Taint A, Taint B) {
  if (!forgedSecret(V.Label))
    return;
  Taint All;
  for (LabelSet &Label : V.Labels) {
    const Taint Byte = checkForged(Taint{Label, V.Trace}, Site, A, B);
    Label = Byte.Label;
    All.add(Byte);
  }
  V.Label = All.Label;
  V.Trace = All.Trace;
}

void Rules::checkStateful(Taint Inputs, const std::string &Name, SiteId Site) {
  if (const Taint Why = Inputs.Label & Forged ? Inputs : Path.Control; Why.Label & Forged)
    report(RuleId::ForgedInput, Why, Site,
           "untrusted host data influences the state behind " + Name, EndorseFix);
}

void Rules::checkKept(Cell &C, const std::string &Name, SiteId Site) {
  if (C.Label & Forged) {
    blame(RuleId::ForgedInput, C.Trace, Site, "untrusted host data influences " + Name, EndorseFix,
          "stays in " + Name + " after the call");
    C.Label = without(C.Label, Forged) | Chosen;
  }
  if (pointsIntoStack(Dom.Regions[C.region()])) {
    Findings.add({RuleId::Unsupported, Site,
                  Name + " keeps a pointer into a local, a parameter or another handle",
                  "keep a copy of the data, or an offset"});
    C = Cell::unknown({});
  }
  if (C.Label & AnySecret)
    Dom.Identities.collect(C.Held.identity(), Kept);
}

void Rules::checkTrusted(Taint T, SiteId Site) {
  if (T.Label & Forged)
    blame(RuleId::ForgedInput, T.Trace, Site, "untrusted host data is used unchecked",
          "copy it into private memory once, and check the copy", "must be trusted here");
}

} // namespace engine
