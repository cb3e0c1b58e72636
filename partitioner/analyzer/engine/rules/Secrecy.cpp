// The rule secret-leak, and what may be declassified or released.
#include "rules/Rules.h"

namespace engine {

namespace {

constexpr const char *PlainCopyFix =
    "if these bytes are public wherever they are kept, declassify them where they are computed; "
    "to hand out a secret, export it in the spec";

} // namespace

void Rules::declassify(Cell &cell, SiteId site, bool exported) {
  Taint integrity = cell.taint();
  integrity.add(without(path.control.label, AnySecret), path.control.trace);
  if (integrity.label & Forged) {
    const bool byBranch = traces.kind(integrity.trace) == Traces::Kind::Control;
    report(Rule::ForgedInput, integrity, byBranch ? traces.site(integrity.trace) : site,
           "untrusted host data influences a declassification", EndorseFix);
  }
  if (!exported && (cell.label & Secret)) {
    if (cell.label & Plain)
      blame(Rule::SecretLeak, cell.trace, site, "plain copy of a secret is declassified",
            "declassify only what is computed from the secret; to hand out the secret "
            "itself, export it in the spec",
            "is declassified");
    else
      declassified.push_back({cell.payload.identity(), cell.trace, site});
  }
  cell.label = without(cell.label, AnySecret | Plain | Forged);
  if (!cell.region())
    cell.payload = {};
}

void Rules::checkStop(SiteId site) {
  if (path.control.label & Secret)
    report(Rule::SecretLeak, path.control, site, "a secret decides whether the TA stops",
           "return a status that is declassified instead");
}

void Rules::checkHostCall(Taint shown, const std::string &name, SiteId site) {
  if (shown.label & Secret)
    report(Rule::SecretLeak, shown, site, "secret reaches " + name + ", which runs in the host",
           "keep " + name + " in the TA, or give it only public data");
}

void Rules::checkObserved(Taint taint, const std::string &name, SiteId site) {
  if (const Taint shown = taint.label & Secret ? taint : path.control; shown.label & Secret)
    report(Rule::SecretLeak, shown, site, "secret reaches " + name + ", which the host can observe",
           "give it only public data");
}

// A local entry draws its own secrets. Those that are compiled in must stay in the TA.
void Rules::checkLocalRead(Taint taint, const EntrySpec &entry, SiteId site) {
  if (taint.label & Secret)
    blame(Rule::SecretLeak, taint.trace, site,
          "secret global is used by `" + entry.name + "`, which runs in the host",
          "remove `local` from the entry", "is read in the host");
}

void Rules::checkPublic(Taint taint, SiteId site) {
  if (taint.label & Secret)
    blame(Rule::SecretLeak, taint.trace, site, "secret reaches the host",
          "copy out only declared outputs", "must be public here");
}

void Rules::checkOutput(const EntrySpec &entry, const ParameterSpec &parameter,
                        const std::vector<Cell> &cells, SiteId site) {
  const std::string name = parameter.name.empty() ? "the result of `" + entry.name + "`"
                                                  : "the output `" + parameter.name + "`";
  std::set<std::pair<TraceId, std::string>> reported;
  auto once = [&](Rule rule, const Cell &cell, const std::string &message, const char *fix) {
    if (reported.emplace(cell.trace, message).second)
      blame(rule, cell.trace, site, message + name, fix, "reaches the host in " + name);
  };
  for (const Cell &cell : cells) {
    const bool secret = cell.label & Secret;
    if (cell.region() || (cell.label & Address))
      once(Rule::SecretLeak, cell, "an address in the TA reaches ",
           "hand out an offset or a handle");
    else if ((cell.label & Forged) && (parameter.released || secret))
      once(Rule::ForgedInput, cell, "untrusted host data influences what is released in ",
           EndorseFix);
    if (secret && !parameter.released)
      once(Rule::SecretLeak, cell, "secret reaches ",
           "keep the secret in a handle; or, if this value is public by design, mark it "
           "SPLIT_RELEASE(\"why\")");
    else if (secret && !parameter.exported &&
             ((cell.label & Plain) || staysSecret(cell.payload.identity())))
      once(Rule::SecretLeak, cell, "plain copy of a secret is released in ", PlainCopyFix);
  }
}

void Rules::checkDeclassified() {
  for (const Declassified &byte : declassified)
    if (staysSecret(byte.identity))
      blame(Rule::SecretLeak, byte.trace, byte.site,
            "plain copy of a secret that stays in the TA is declassified",
            "if the bytes are public, declassify them before they are copied", "is declassified");
}

} // namespace engine
