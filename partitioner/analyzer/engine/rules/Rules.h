// The rules. The rest of the engine says what happens; only these decide whether it is a finding,
// and in which words. A check that returns or changes a label takes off what it has reported, so
// that one cause gives one finding.
#pragma once

#include "memory/Obligation.h"
#include "rules/Findings.h"
#include "rules/Path.h"

namespace engine {

struct Declassified {
  Identity identity;
  TraceId trace;
  SiteId site;
};

class Rules {
public:
  Rules(Findings &findings, Traces &traces, std::deque<Site> &sites, const Domain &domain,
        Path &path)
      : findings(findings), traces(traces), sites(sites), domain(domain), path(path) {}

  void beginEntry(const Function &function);

  // Timing.cpp
  // An undecided branch or length. Gives the taint of what it decides.
  Taint checkBranch(Taint taint, SiteId site, const char *message = "branch on a secret");
  // An address that is not known. Gives the taint of what it selects.
  Taint checkAddress(const Value &pointer, SiteId site);
  void checkDivision(Taint taint, SiteId site);

  // Integrity.cpp
  // A result in which forged data may meet a secret. The operands tell where the secret is from.
  Taint checkForged(Taint taint, SiteId site, Taint a = {}, Taint b = {});
  void checkForged(Value &value, SiteId site, Taint a = {}, Taint b = {});
  // The inputs of an external that has state.
  void checkStateful(Taint inputs, const std::string &name, SiteId site);
  // A byte that stays in a handle, a global or storage after the call.
  void checkKept(Cell &cell, const std::string &name, SiteId site);
  void checkTrusted(Taint taint, SiteId site);

  // Secrecy.cpp
  void declassify(Cell &cell, SiteId site, bool exported);
  void noteDeclassification(SiteId site, const std::string &why) {
    findings.declassified.emplace(site, why);
  }
  void checkStop(SiteId site);
  // All that a function saw which is pinned to the host.
  void checkHostCall(Taint shown, const std::string &name, SiteId site);
  // An input that an external's contract calls public.
  void checkObserved(Taint taint, const std::string &name, SiteId site);
  // A global that a local entry reads.
  void checkLocalRead(Taint taint, const EntrySpec &entry, SiteId site);
  void checkPublic(Taint taint, SiteId site);
  // These two come after every `checkKept` of the call, since they ask which secrets stay.
  void checkOutput(const EntrySpec &entry, const ParameterSpec &parameter,
                   const std::vector<Cell> &cells, SiteId site);
  void checkDeclassified();

  // Bounds.cpp
  // Whether the path goes on after an access.
  bool checkBounds(const Obligation &obligation, SiteId site) {
    return obligation.status() != Obligation::Status::Broken || checkBroken(obligation, site);
  }

  // Rules.cpp
  // Reports what cannot be analysed. Always false, for the caller to end the path with.
  bool refuse(SiteId site, const std::string &message, const std::string &fix);

  // The computed secrets that this call of the entry has declassified.
  std::vector<Declassified> declassified;

private:
  static constexpr const char *EndorseFix =
      "mark the input SPLIT_CHOSEN(\"why\") if the scheme is secure for every value of it; "
      "otherwise compute the value in the TA";

  // Reports at `site`.
  void report(Rule rule, Taint taint, SiteId site, const std::string &message,
              const std::string &fix);
  // Reports at the step to blame for where a value is now, or at `site` if there is none.
  void blame(Rule rule, TraceId trace, SiteId site, const std::string &message,
             const std::string &fix, const std::string &lastNote);
  Taint checkTiming(Rule rule, Taint taint, SiteId site, const char *message, const char *fix);
  bool checkBroken(const Obligation &obligation, SiteId site);
  bool assumedUnreachable(const Object &object, SiteId site) const;
  bool staysSecret(Identity identity) { return domain.identities.mayBeIn(identity, kept, notKept); }

  Findings &findings;
  Traces &traces;
  std::deque<Site> &sites;
  const Domain &domain;
  Path &path;
  // Of the entry that is running.
  const Function *running = nullptr;
  std::unordered_set<Identity> kept;
  std::vector<bool> notKept;
};

} // namespace engine
