// Dropping the facts that a call has left about its own variables. That is always sound.
#include "domain/Solver.h"

namespace engine {

void Solver::collect(SymbolId First, const std::vector<NumberId> &Roots) {
  constexpr size_t MostFollowed = 200;
  std::set<SymbolId> Live;
  std::vector<SymbolId> Work;
  const auto Reach = [&](const Linear &E) {
    for (const Term &T : E.terms())
      if (T.Symbol >= First && Live.insert(T.Symbol).second)
        Work.push_back(T.Symbol);
  };
  for (const NumberId Root : Roots)
    Reach((*this)[Root]);
  for (size_t I = 0; I < std::min(Work.size(), MostFollowed); I++) {
    const Symbol &S = Symbols[Work[I]];
    for (const NumberId Side : S.Sides)
      Reach((*this)[Side]);
    for (uint32_t Rule = 0; Rule < S.Rules; Rule++)
      Reach(form(Definitions[S.FirstRule + Rule].Form));
    if (S.Join)
      Reach(Linear::of(Joins[S.Join].Selector));
  }
  // A count of iterations may be all that ties a live value to an older one.
  const std::set<SymbolId> Reached = Live;
  for (const Fact &F : *Now)
    if (const Linear E = form(F.Form);
        std::ranges::any_of(E.terms(), [&](Term T) { return Reached.contains(T.Symbol); }))
      Reach(E);

  // A test or a quotient of live values tells about those.
  const std::function<bool(const Linear &, SymbolId, unsigned)> Tells =
      [&](const Linear &E, SymbolId Own, unsigned Depth) {
        return std::ranges::all_of(E.terms(), [&](Term T) {
          const Symbol &S = Symbols[T.Symbol];
          if (T.Symbol < First || T.Symbol == Own || Live.contains(T.Symbol))
            return true;
          if (S.Join && Depth) {
            const std::array<std::vector<Fact>, 2> &Sides = Joins[S.Join].Sides;
            return Sides[0].size() == 1 && Sides[1].size() == 1 &&
                   Tells(form(Sides[0][0].Form), 0, Depth - 1);
          }
          return Depth && (S.Rules ? Tells(form(Definitions[S.FirstRule].Form), T.Symbol, Depth - 1)
                           : S.WrapsAt ? Tells((*this)[S.Sides[0]], 0, Depth - 1)
                                       : false);
        });
      };
  auto Kept = std::make_shared<std::vector<Fact>>();
  std::ranges::copy_if(*Now, std::back_inserter(*Kept),
                       [&](const Fact &F) { return Tells(form(F.Form), 0, 3); });
  Now = std::move(Kept);
}

} // namespace engine
