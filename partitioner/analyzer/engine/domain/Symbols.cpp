// Making symbols: for conditions, quotients, wrapped values and joins.
#include "domain/Solver.h"

#include <set>

namespace engine {

namespace {

/// The first word of a key of `once`. Transfer functions use those that are not negative.
enum Derivation : int8_t { Inequality = -1, Equation = -2, Quotient = -3, Wrapped = -4 };

constexpr Interval AnyValue{-LargestValue, LargestValue};

size_t mixed(size_t Seed, uint64_t Word) {
  Seed = (Seed ^ Word) * 0x9e3779b97f4a7c15ULL;
  return Seed ^ Seed >> 29U;
}

} // namespace

size_t Solver::Hash::operator()(const Linear &E) const {
  size_t Seed = 0;
  for (const Term &T : E.terms())
    Seed = mixed(mixed(Seed, T.Symbol), uint64_t(T.Factor));
  return Seed;
}

size_t Solver::Hash::operator()(const std::array<Int, 6> &Key) const {
  size_t Seed = 0;
  for (const Int Word : Key)
    Seed = mixed(Seed, uint64_t(Word));
  return Seed;
}

Linear Solver::fresh(Interval Range, uint32_t Site) {
  if (!Range.empty() && !AnyValue.covers(Range))
    return Linear::lost();
  // An empty range is on a path that no run takes.
  Symbols.push_back({.Range = Range.empty() ? Interval{0, 0} : Range,
                     .FirstRule = uint32_t(Definitions.size()),
                     .Site = Site});
  return Linear::of(SymbolId(Symbols.size() - 1));
}

void Solver::addRule(const Linear &E, Interval Range) {
  if (E.Lost || E.Count < 2)
    return;
  Definitions.push_back(normalised(E, Range));
  Symbols.back().Rules++;
}

FormId Solver::formOf(const Linear &E) {
  if (!E.Count || (E.Count == 1 && E.Terms[0].Factor == 1))
    return E.Count ? E.Terms[0].Symbol : 0;
  const size_t Key = Hash()(E);
  for (auto [Each, End] = FormIds.equal_range(Key); Each != End && !E.Lost; ++Each)
    if (std::ranges::equal(Forms[Each->second ^ SeveralTerms].terms(), E.terms()))
      return Each->second;
  const auto Id = FormId(Forms.size() | SeveralTerms);
  FormIds.emplace(Key, Id);
  Forms.push_back(E.termsOver(1));
  uint64_t &Bits = Mentions.emplace_back();
  for (const Term &T : E.terms())
    Bits |= bitOf(T.Symbol);
  return Id;
}

NumberId Solver::keep(const Linear &E) {
  if (E.Lost)
    return 0;
  Numbers.emplace_back(E.Constant, formOf(E));
  return NumberId(Numbers.size() - 1);
}

Linear Solver::operator[](NumberId Id) const {
  if (!isExpression(Id))
    return Linear::lost();
  Linear E = form(Numbers[Id].second);
  E.Constant = Numbers[Id].first;
  return E;
}

Fact Solver::normalised(const Linear &E, Interval Range, std::optional<Int> Hole) {
  const int64_t Common = E.divisor(), Sign = E.Terms[0].Factor < 0 ? -1 : 1;
  const auto Moved = [&](Int X) { return Sign * (finite(X) ? X - E.Constant : X); };
  const Int Low = Moved(Sign > 0 ? Range.Low : Range.High);
  const Int High = Moved(Sign > 0 ? Range.High : Range.Low);
  Fact F{formOf(E.termsOver(Sign * Common)),
         {finite(Low) ? ceilDiv(Low, Common) : Low, finite(High) ? floorDiv(High, Common) : High}};
  if (Hole && Moved(*Hole) % Common == 0)
    F.Hole = Moved(*Hole) / Common;
  return F;
}

JoinId Solver::addJoin(std::vector<Fact> A, std::vector<Fact> B) {
  const auto Id = JoinId(Joins.size());
  for (const std::vector<Fact> *Side : {&A, &B})
    for (const Fact &F : *Side)
      if (!(F.Form & SeveralTerms))
        Symbols[F.Form].Constrained = true;
  Joins.push_back({nextSymbol(), {std::move(A), std::move(B)}});
  Symbols.push_back({{0, 1}, Id});
  return Id;
}

Linear Solver::addChoice(JoinId Id, Interval Range, const Linear &A, const Linear &B) {
  if (A.Lost || B.Lost)
    return Linear::lost();
  const Linear New = fresh(Range);
  if (!New.Lost) {
    Symbols.back().Join = Id;
    Symbols.back().Sides = {keep(A), keep(B)};
  }
  return New;
}

Linear Solver::onSide(const Linear &E, JoinId Id, unsigned Side) const {
  return E.substituted([&](SymbolId Each) {
    const Symbol &S = Symbols[Each];
    return S.Join != Id                 ? Linear::of(Each)
           : Each == Joins[Id].Selector ? Linear(Side)
                                        : (*this)[S.Sides[Side]];
  });
}

Linear Solver::condition(const Linear &E, bool Equality) {
  if (E.Lost || !E.Count)
    return E.Lost ? fresh({0, 1}) : Linear(Equality ? E.Constant == 0 : E.Constant >= 0);
  Compared.emplace_back(keep(E), Equality);
  if (!Equality && E.Terms[0].Factor < 0) {
    const Linear Opposite = condition(Linear(-1) - E, false);
    return Linear(1) - Opposite;
  }
  const Fact Yes = normalised(E, {0, Equality ? 0 : Infinite});
  const Int At = Yes.Range.Low;
  if (Yes.Range.empty())
    return 0;
  const Linear Terms = form(Yes.Form);
  const Fact Known = known(Yes.Form);
  const bool Searches = Terms.Count > 1 || Exacting;
  const Int Least =
      std::max(Known.Range.Low, Searches ? lowest(Terms, At + Equality, Effort::Quick) : -Infinite);
  if (Least >= At + Equality)
    return !Equality;
  const Int Most =
      std::min(Known.Range.High, Searches ? -lowest(Terms * -1, 1 - At, Effort::Quick) : Infinite);
  if (Most < At || (Equality && Known.Hole == At))
    return 0;
  if (Least == Most)
    return 1;
  LastSpread = Most - Least;
  const Linear Answer = once(
      {Equality ? Equation : Inequality, Yes.Form, At},
      [&] {
        const Fact No = Equality ? Fact{Yes.Form, {}, At} : Fact{Yes.Form, {-Infinite, At - 1}};
        return Linear::of(Joins[addJoin({No}, {Yes})].Selector);
      },
      true);
  const Interval Decided = plain(Answer);
  return Decided.single() ? Linear(Decided.Low) : Answer;
}

Linear Solver::select(const Linear &Condition, const Linear &Yes, const Linear &No) {
  std::array<PathFacts, 2> Sides;
  for (const unsigned Side : {0, 1})
    if (const Aside Back(*this); assume(Condition, {Side, Side}))
      Sides[Side] = Now;
  if (!Sides[0] || !Sides[1])
    return Sides[0] ? No : Yes;
  Meeting Paths{Sides, Now};
  return merge(Paths, No, Yes);
}

Linear Solver::quotient(const Linear &E, Int By) {
  if (E.Lost || By > LargestFactor || By == 1)
    return By == 1 ? E : Linear::lost();
  Linear Whole(floorDiv(E.Constant, By));
  for (const Term &T : E.terms())
    if (T.Factor % By == 0)
      Whole = Whole.plus(Linear::of(T.Symbol), T.Factor / By);
  const Linear Rest = E.plus(Whole, -By);
  if (const Interval Now = bounds(Rest); Now.empty() || Rest.Lost)
    return Rest.Lost ? Rest : Whole;
  else if (floorDiv(Now.Low, By) == floorDiv(Now.High, By))
    return Whole + floorDiv(Now.Low, By);
  return Whole + once(
                     {Quotient, formOf(Rest), Rest.Constant, By},
                     [&] {
                       // Other paths will share it, so its range must not rest on the facts of this
                       // one.
                       const Aside Back(*this);
                       Now = std::make_shared<std::vector<Fact>>();
                       const Interval Always = plain(Rest);
                       const Linear New =
                           fresh({floorDiv(Always.Low, By), floorDiv(Always.High, By)});
                       addRule(Rest.plus(New, -By), {0, By - 1});
                       return New;
                     },
                     true);
}

Linear Solver::remainder(const Linear &E, Int By) {
  const Linear Rest = E.plus(quotient(E, By), -By);
  if (Rest.Count && Rest.termsOver(1) == E.termsOver(1))
    Moduli[{formOf(Rest), Rest.Constant}] = By;
  return Rest;
}

std::set<Int> Solver::moduliOf(const Linear &E, unsigned Depth) {
  std::set<Int> Found;
  if (!E.Count || Moduli.empty())
    return Found;
  if (const auto Own = Moduli.find({formOf(E), E.Constant}); Own != Moduli.end())
    Found.insert(Own->second);
  if (const JoinId Id = Symbols[E.Terms[0].Symbol].Join; Id && Depth)
    for (const unsigned Side : {0, 1})
      Found.merge(moduliOf(onSide(E, Id, Side), Depth - 1));
  return Found;
}

Linear Solver::interpret(const Linear &E, unsigned Width, bool Signed) {
  const Interval Type = Interval::ofType(Width, Signed);
  if (E.Lost)
    return fresh(Type);
  Interval Range = plain(E);
  if (Type.covers(Range))
    return E;
  const auto Turn = [&](Int X) { return (X - Type.Low) >> Width; };
  if (Turn(Range.Low) != Turn(Range.High))
    Range = bounds(E, Type, Effort::Careful);
  if (Range.empty())
    return E;
  const Int First = Turn(Range.Low), Last = Turn(Range.High);
  const Linear Lower = E - First * power(Width);
  if (First == Last && !Lower.Lost)
    return Lower;
  const Linear Result =
      Last != First + 1 && power(Width) <= LargestFactor
          ? remainder(E - Type.Low, power(Width)) + Type.Low
          : once({Wrapped, formOf(E), E.Constant, Type.High, Last == First + 1 ? Last : Infinite},
                 [&] {
                   if (Last != First + 1 || Lower.Lost) {
                     const Linear Any = fresh(Type);
                     Symbols.back().Sides[0] = keep(E);
                     Symbols.back().WrapsAt = uint8_t(Width);
                     return Any;
                   }
                   const Linear Upper = Lower - power(Width);
                   const JoinId Id = addJoin({normalised(Lower, Type)}, {normalised(Upper, Type)});
                   return addChoice(Id, Type, Lower, Upper);
                 });
  return Result.Lost ? fresh(Type) : Result;
}

Linear Solver::represent(const Linear &E, unsigned Width) {
  const auto Fits = [&](Interval Range) {
    return Interval::ofType(Width, false).covers(Range) ||
           (Width >= 32 && Interval::ofType(Width, true).covers(Range));
  };
  if (Fits(plain(E)) || (Width >= 32 && Fits(bounds(E, Interval::ofType(Width, false)))))
    return E;
  return interpret(E, Width, false);
}

Meeting Solver::meet(PathFacts A, PathFacts B) const {
  if (A == B)
    return {{A, B}, A};
  auto Shared = std::make_shared<std::vector<Fact>>();
  auto Right = B->begin();
  for (const Fact &Left : *A) {
    while (Right != B->end() && Right->Form < Left.Form)
      ++Right;
    if (Right == B->end() || Right->Form != Left.Form)
      continue;
    Fact Both{Left.Form, Left.Range.hull(Right->Range)};
    for (const std::optional<Int> &Hole : {Left.Hole, Right->Hole})
      if (Hole && (Left.Hole == Hole || !Left.Range.has(*Hole)) &&
          (Right->Hole == Hole || !Right->Range.has(*Hole)))
        Both.Hole = Hole;
    if (Both.Hole ||
        !Both.Range.covers(Left.Form & SeveralTerms ? Interval{} : Symbols[Left.Form].Range))
      Shared->push_back(Both);
  }
  return {{std::move(A), std::move(B)}, Shared};
}

JoinId Solver::idOf(Meeting &Paths) {
  const auto Own = [&](const PathFacts &Side) {
    std::vector<Fact> Only;
    auto Shared = Paths.Shared->begin();
    for (const Fact &F : *Side) {
      while (Shared != Paths.Shared->end() && Shared->Form < F.Form)
        ++Shared;
      if (Shared == Paths.Shared->end() || *Shared != F)
        Only.push_back(F);
    }
    // A long list costs more than it tells, so the older of its single symbols are left out.
    constexpr ptrdiff_t MostSingle = 20, OldestKept = 4;
    const auto Several = std::ranges::lower_bound(Only, SeveralTerms, {}, &Fact::Form);
    if (Several - Only.begin() > MostSingle)
      Only.erase(Only.begin() + OldestKept, Several - (MostSingle - OldestKept));
    return Only;
  };
  return Paths.Id = Paths.Id ? Paths.Id : addJoin(Own(Paths.Sides[0]), Own(Paths.Sides[1]));
}

Linear Solver::merge(Meeting &Paths, const Linear &A, const Linear &B) {
  if (A == B || A.Lost || B.Lost)
    return B.Lost ? B : A;
  const JoinId Id = idOf(Paths);
  const Int Apart = B.Constant - A.Constant;
  const bool Near = magnitude(Apart) <= LargestFactor;
  if (A.constant() && B.constant() && Near)
    return A.plus(Linear::of(Joins[Id].Selector), Apart);
  // A common stride is kept outside the new symbol.
  const int64_t Step = Near ? std::gcd(std::gcd(A.divisor(), B.divisor()), int64_t(Apart)) : 1;
  const Int Base = A.Constant - floorDiv(A.Constant, Step) * Step;
  const auto Reduced = [&](const Linear &E) {
    return E.termsOver(Step) + (E.Constant - Base) / Step;
  };
  const std::array<Linear, 2> Values{Reduced(A), Reduced(B)};
  Interval Range{1, 0};
  for (const unsigned Side : {0, 1}) {
    const Aside Back(*this);
    Now = Paths.Sides[Side];
    Range = Range.hull(roughly(Values[Side]));
  }
  const Linear New = addChoice(Id, Range, Values[0], Values[1]);
  if (!New.Lost)
    relate(Paths, New, Values);
  return Linear(Base).plus(New, Step);
}

/// Whether a symbol means something on that side, or else has nothing but its range to mislead.
bool Solver::isMadeOn(const PathFacts &Side, const Linear &Value, SymbolId Id) const {
  const auto Names = [&](const Fact &F) {
    return F.Form & SeveralTerms ? Forms[F.Form ^ SeveralTerms].factorOf(Id) != 0 : F.Form == Id;
  };
  const auto InRules = [&](Term T) {
    const auto First = Definitions.begin() + Symbols[T.Symbol].FirstRule;
    return std::any_of(First, First + Symbols[T.Symbol].Rules, Names);
  };
  const Symbol &S = Symbols[Id];
  return !(S.Join || S.Rules || S.WrapsAt) || Value.factorOf(Id) ||
         std::ranges::any_of(Value.terms(), InRules) || std::ranges::any_of(*Side, Names);
}

/// Gives the newest symbol the relations of one side's value that also hold of the other's. So a
/// minimum, or a position that stays below its end, needs no proof through every join.
void Solver::relate(const Meeting &Paths, const Linear &New, const std::array<Linear, 2> &Values) {
  constexpr size_t MostTried = 5;
  if (const Linear Apart = Values[1] - Values[0]; Apart.constant())
    addRule(New - Values[0], Interval{0, 0}.hull({Apart.Constant, Apart.Constant}));
  std::vector<Linear> Tried;
  const Aside Back(*this);
  for (const unsigned Side : {0, 1}) {
    if (!Values[Side].Count)
      continue;
    const Term Young = Values[Side].Terms[0];
    const auto Try = [&](const Fact &F) {
      const Linear &Terms = Forms[F.Form ^ SeveralTerms];
      const int64_t Own = Terms.factorOf(Young.Symbol);
      if (std::abs(Own) != std::abs(Young.Factor) || Tried.size() == MostTried)
        return;
      const Linear Rest = Values[Side].termsOver(1).plus(Terms, Own == Young.Factor ? -1 : 1);
      if (!Rest.Count || Rest.Count > 2 + Exacting || std::ranges::count(Tried, Rest) ||
          !std::ranges::all_of(Rest.terms(), [&](Term T) {
            return isMadeOn(Paths.Sides[!Side], Values[!Side], T.Symbol);
          }))
        return;
      Tried.push_back(Rest);
      // The fact bounds its own side, and only an end that it has is sought on the other.
      const Int Base = Values[Side].Constant;
      Interval Range = Own == Young.Factor ? Interval{F.Range.Low + Base, F.Range.High + Base}
                                           : Interval{Base - F.Range.High, Base - F.Range.Low};
      Now = Paths.Sides[!Side];
      const Linear Other = Values[!Side] - Rest;
      const auto End = [&](const Linear &E, Int Wanted) {
        return finite(Wanted) ? std::min(Wanted, lowest(E, Wanted, Effort::Quick)) : -Infinite;
      };
      Range = {End(Other, Range.Low), -End(Other * -1, -Range.High)};
      Now = Paths.Shared;
      const Interval Implied = plain(New - Rest);
      Range = {Range.Low > Implied.Low ? Range.Low : -Infinite,
               Range.High < Implied.High ? Range.High : Infinite};
      if (!Range.empty() && (finite(Range.Low) || finite(Range.High)))
        addRule(New - Rest, Range);
    };
    const std::vector<Fact> &Facts = *Paths.Sides[Side];
    for (auto F = Facts.rbegin(); F != Facts.rend() && (F->Form & SeveralTerms); ++F)
      if (Mentions[F->Form ^ SeveralTerms] & bitOf(Young.Symbol))
        Try(*F);
    for (uint32_t I = 0; I < Symbols[Young.Symbol].Rules; I++)
      Try(Fact(Definitions[Symbols[Young.Symbol].FirstRule + I]));
  }
}

std::vector<Solver::Comparison> Solver::comparedSince(size_t Mark,
                                                      const std::function<bool(SymbolId)> &Wanted) {
  constexpr unsigned MostSides = 12;
  std::vector<Comparison> Found;
  std::set<std::tuple<Int, FormId, bool>> Seen;
  for (; Mark < Compared.size(); Mark++) {
    const auto [Id, Equality] = Compared[Mark];
    std::vector<Linear> Work{(*this)[Id]};
    for (size_t I = 0; I < Work.size() && I < MostSides; I++) {
      const Linear E = Work[I];
      const auto Other = std::ranges::find_if(E.terms(), [&](Term T) { return !Wanted(T.Symbol); });
      if (!E.Count || E.Lost)
        continue;
      if (Other == E.terms().end()) {
        if (Seen.emplace(E.Constant, formOf(E), Equality).second)
          Found.push_back({E, Equality});
      } else if (const JoinId Join = Symbols[Other->Symbol].Join) {
        Work.insert(Work.end(), {onSide(E, Join, 0), onSide(E, Join, 1)});
      }
    }
  }
  return Found;
}

bool Solver::wasMade(SymbolId Id, const PathFacts &Then, SymbolId Next, unsigned Depth) const {
  const Symbol &S = Symbols[Id];
  if (S.FetchedAt < Next || isMadeOn(Then, {}, Id))
    return true;
  if (S.Partial || !Depth)
    return false;
  const Linear Of = form(S.Join ? Joins[S.Join].Sides[0][0].Form : Definitions[S.FirstRule].Form);
  return std::ranges::all_of(Of.terms(), [&](Term T) {
    return T.Symbol == Id || wasMade(T.Symbol, Then, Next, Depth - 1);
  });
}

std::vector<uint32_t> Solver::originsOf(const Linear &E) const {
  constexpr size_t MostSymbols = 64, MostOrigins = 4;
  std::vector<SymbolId> Work;
  std::vector<uint32_t> Sites;
  const auto Add = [&](const Linear &Each) {
    for (const Term &T : Each.terms())
      if (!std::ranges::count(Work, T.Symbol))
        Work.push_back(T.Symbol);
  };
  Add(E);
  for (size_t I = 0; I < Work.size() && I < MostSymbols && Sites.size() < MostOrigins; I++) {
    const Symbol &S = Symbols[Work[I]];
    if (S.Site && !std::ranges::count(Sites, S.Site))
      Sites.push_back(S.Site);
    for (const NumberId Side : S.Sides)
      Add((*this)[Side]);
    for (uint32_t Rule = 0; Rule < S.Rules; Rule++)
      Add(form(Definitions[S.FirstRule + Rule].Form));
    for (const Fact &F : *Now)
      if (!S.Site && form(F.Form).factorOf(Work[I]))
        Add(form(F.Form));
  }
  return Sites;
}

} // namespace engine
