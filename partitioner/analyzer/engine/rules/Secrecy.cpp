// The rule secret-leak, and what may be declassified or released.
#include "rules/Rules.h"

namespace engine {

namespace {

constexpr const char *PlainCopyFix =
    "if these bytes are public wherever they are kept, declassify them where they are computed; "
    "to hand out a secret, export it in the spec";

constexpr const char *UnsetMask = " if its mask is not set";
constexpr const char *UnsetMaskFix =
    "on some path or in some order of calls, what it is mixed with is zero or public; return early "
    "unless a flag beside it says that it is set, or keep it in a handle that is made with it";

} // namespace

void Rules::declassify(Cell &C, SiteId Site, Disclosure How) {
  // A mark may mean only that the bytes are initialised, so a key itself ignores it.
  const bool IsMark = How == Disclosure::Mark;
  if (IsMark && (!(C.Label & Secret) || (C.Label & Copied)))
    return;
  Taint Integrity = C.taint();
  Integrity.add(without(Path.Control.Label, AnySecret), Path.Control.Trace);
  if (Integrity.Label & Forged) {
    const bool ByBranch = Traces.kind(Integrity.Trace) == TraceTable::Kind::Control;
    report(RuleId::ForgedInput, Integrity, ByBranch ? Traces.site(Integrity.Trace) : Site,
           "untrusted host data influences a declassification", EndorseFix);
  }
  HasMarks |= IsMark;
  if (!IsMark)
    Draws.publish(Dom.Identities, C.source());
  if (How == Disclosure::Declassify && (C.Label & Secret)) {
    if ((C.Label & Plain) && (C.Label & Unmasked))
      reportUnmasked(C.Trace, Site);
    else if (C.Label & Plain)
      blame(RuleId::SecretLeak, C.Trace, Site, "plain copy of a secret is declassified",
            "declassify only what is computed from the secret; to hand out the secret "
            "itself, export it in the spec",
            "is declassified");
    else
      Declassified.push_back({C.Held.identity(), C.Trace, Site, (C.Label & Unmasked) != 0});
  }
  C.Label = without(C.Label, AnySecret | Copied | Tested | Hiding | Forged) | (IsMark ? Shadow : 0);
  C.dropGuard();
  C.dropMarks();
}

void Rules::reportUnmasked(TraceId Trace, SiteId Site) {
  Findings.DoubtsMasks = true;
  blame(RuleId::SecretLeak, Trace, Site,
        std::string("plain copy of a secret is declassified") + UnsetMask, UnsetMaskFix,
        "is declassified");
}

void Rules::checkStop(SiteId Site) {
  if (Path.Control.Label & Secret)
    report(RuleId::SecretLeak, Path.Control, Site, "a secret decides whether the TA stops",
           "return a status that is declassified instead");
  else if (Path.Control.Label & Address)
    report(RuleId::SecretLeak, Path.Control, Site, "an address decides whether the TA stops",
           "test the offset or the length, and not the address that it gives");
}

void Rules::checkHostCall(Taint Shown, const std::string &Name, SiteId Site) {
  if (Shown.Label & (hidden() | AnyAddress))
    report(RuleId::SecretLeak, Shown, Site,
           (Shown.Label & hidden() ? "secret" : "an address in the TA") + (" reaches " + Name) +
               ", which runs in the host",
           "keep " + Name + " in the TA, or give it only public data");
}

void Rules::checkObserved(Taint T, const std::string &Name, SiteId Site) {
  if (const bool Shows = T.Label & (hidden() | AnyAddress);
      Shows || (Path.Control.Label & (Secret | Address)))
    report(RuleId::SecretLeak, Shows ? T : Path.Control, Site,
           (Shows && !(T.Label & hidden()) ? "an address in the TA" : "secret") +
               (" reaches " + Name) + ", which the host can observe",
           "give it only public data");
}

/// A local entry draws its own secrets. Those that are compiled in must stay in the TA.
void Rules::checkLocalRead(Taint T, const EntrySpec &Entry, SiteId Site) {
  if (T.Label & Secret)
    blame(RuleId::SecretLeak, T.Trace, Site,
          "secret global is used by `" + Entry.Name + "`, which runs in the host",
          "remove `local` from the entry", "is read in the host");
}

void Rules::checkPublic(Taint T, SiteId Site) {
  if (T.Label & hidden())
    blame(RuleId::SecretLeak, T.Trace, Site, "secret reaches the host",
          "copy out only declared outputs", "must be public here");
}

void Rules::checkOutput(const EntrySpec &Entry, const ParameterSpec &Parameter,
                        const std::vector<Cell> &Cells, SiteId Site) {
  const std::string Name = Parameter.Name.empty() ? "the result of `" + Entry.Name + "`"
                                                  : "the output `" + Parameter.Name + "`";
  std::set<std::pair<TraceId, std::string>> Reported;
  auto Once = [&](RuleId Rule, const Cell &C, const std::string &Message, const char *Fix,
                  const char *When = "") {
    if (Reported.emplace(C.Trace, Message).second)
      blame(Rule, C.Trace, Site, Message + Name + When, Fix, "reaches the host in " + Name);
  };
  for (const Cell &C : Cells) {
    const bool IsSecret = C.Label & hidden();
    Draws.publish(Dom.Identities, C.source());
    if (C.region() || (C.Label & AnyAddress))
      Once(RuleId::SecretLeak, C, "an address in the TA reaches ",
           "hand out an offset or a handle");
    else if ((C.Label & Forged) && (Parameter.Released || IsSecret))
      Once(RuleId::ForgedInput, C, "untrusted host data influences what is released in ",
           EndorseFix);
    const bool Leaks =
        IsSecret &&
        (!Parameter.Released ||
         (!Parameter.Exported && ((C.Label & Plain) || staysSecret(C.Held.identity()))));
    if (!Leaks)
      continue;
    if (const TraceTable::Kind Origin = Traces.originKind(C.Trace);
        Origin == TraceTable::Kind::Padding || Origin == TraceTable::Kind::Unwritten)
      Once(RuleId::SecretLeak, C,
           Origin == TraceTable::Kind::Padding ? "the padding of a struct reaches "
                                               : "unwritten bytes reach ",
           "they hold whatever was in that memory before; clear the object with memset before "
           "filling it in, or copy only what was written");
    else if (!Parameter.Released)
      Once(RuleId::SecretLeak, C, "secret reaches ",
           "keep the secret in a handle; or, if this value is public by design, mark it "
           "SPLIT_RELEASE(\"why\")");
    else
      Once(RuleId::SecretLeak, C, "plain copy of a secret is released in ",
           C.Label & Unmasked ? UnsetMaskFix : PlainCopyFix, C.Label & Unmasked ? UnsetMask : "");
    Findings.DoubtsMasks |= Parameter.Released && (C.Label & Unmasked);
  }
}

void Rules::checkDeclassified() {
  for (const DeclassifiedByte &Byte : Declassified) {
    if (!staysSecret(Byte.Id))
      continue;
    if (Byte.Unmasked)
      reportUnmasked(Byte.Trace, Byte.Site);
    else
      blame(RuleId::SecretLeak, Byte.Trace, Byte.Site,
            "plain copy of a secret that stays in the TA is declassified",
            "if the bytes are public, declassify them before they are copied", "is declassified");
  }
}

} // namespace engine
