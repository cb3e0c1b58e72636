#include "Effects.h"

#include "Contents.h"

#include <set>

using namespace clang;

namespace frontend {
namespace {

/// The model's Route.
struct Route {
  std::string Global;
  std::optional<unsigned> Local;
  std::vector<std::string> Steps;
  bool IsElement = false;

  auto operator<=>(const Route &) const = default;
};

/// The model's Effect.
struct Effect {
  std::string Action;
  std::optional<Route> Object;
  std::string Callee;
  unsigned Position = 0;

  auto operator<=>(const Effect &) const = default;
};

using EffectSet = std::set<Effect>;

json::Value toJSON(const Route &To) {
  return json::Array{To.Local ? json::Value(*To.Local) : json::Value(To.Global), To.Steps,
                     To.IsElement};
}

json::Value toJSON(const Effect &Each) {
  return json::Array{Each.Action, Each.Object ? toJSON(*Each.Object) : nullptr, Each.Callee,
                     Each.Position};
}

json::Array listed(const EffectSet &Effects) {
  json::Array List;
  for (const Effect &Each : Effects)
    List.push_back(toJSON(Each));
  return List;
}

/// The model's Unordered.form, or null if C orders the operands.
const char *unorderedForm(const Stmt *Statement) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(Statement)) {
    if (Binary->isLogicalOp() || Binary->isCommaOp())
      return nullptr;
    return Binary->isAssignmentOp() ? "assignment" : "operands";
  }
  if (isa<CallExpr>(Statement))
    return "arguments";
  return isa<ArraySubscriptExpr>(Statement) ? "operands" : nullptr;
}

class EffectReader {
public:
  EffectReader(const Sources &Files, VariableIndex IndexOf) : Files(Files), IndexOf(IndexOf) {}

  EffectSet read(const Stmt *Statement) {
    if (const auto *Value = dyn_cast_or_null<Expr>(Statement))
      Statement = Value->IgnoreParens();
    if (!Statement || isa<UnaryExprOrTypeTraitExpr>(Statement))
      return {};
    std::vector<EffectSet> Operands;
    for (const Stmt *Child : Statement->children())
      if (EffectSet Inner = read(Child); !Inner.empty())
        Operands.push_back(std::move(Inner));
    noteUnordered(Statement, Operands);
    EffectSet All = Operands.empty() ? EffectSet() : std::move(Operands.front());
    for (EffectSet &Inner : llvm::drop_begin(Operands, Operands.empty() ? 0 : 1))
      All.merge(Inner);
    addOwn(All, Statement);
    return All;
  }

  json::Array Unordered;
  std::set<std::pair<unsigned, Route>> Aliases;

private:
  static std::optional<Route> then(std::optional<Route> To, StringRef Step) {
    if (To)
      To->Steps.push_back(Step.str());
    return To;
  }

  static std::optional<Route> element(std::optional<Route> To) {
    if (To)
      To->IsElement = true;
    return To;
  }

  /// The object that an lvalue designates.
  std::optional<Route> object(const Expr *Value) const {
    Value = Value->IgnoreParens();
    if (const auto *Name = dyn_cast<DeclRefExpr>(Value); Name && isa<VarDecl>(Name->getDecl()))
      return Route{symbolOf(Name->getDecl()), IndexOf(Name->getDecl()), {}, false};
    if (const auto *Member = dyn_cast<MemberExpr>(Value))
      return then(Member->isArrow() ? target(Member->getBase()) : object(Member->getBase()),
                  Member->getMemberDecl()->getName());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Value))
      return element(target(Element->getBase()));
    const auto *Unary = dyn_cast<UnaryOperator>(Value);
    return Unary && Unary->getOpcode() == UO_Deref ? target(Unary->getSubExpr()) : std::nullopt;
  }

  /// The object to which a pointer points.
  std::optional<Route> target(const Expr *Pointer) const {
    Pointer = Pointer->IgnoreParens();
    if (const auto *Cast = dyn_cast<CastExpr>(Pointer)) {
      if (Cast->getCastKind() == CK_ArrayToPointerDecay)
        return object(Cast->getSubExpr());
      return Cast->getCastKind() == CK_LValueToRValue ? then(object(Cast->getSubExpr()), "*")
                                                      : target(Cast->getSubExpr());
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(Pointer))
      return Unary->getOpcode() == UO_AddrOf ? object(Unary->getSubExpr())
                                             : element(then(object(Unary->getSubExpr()), "*"));
    const auto *Sum = dyn_cast<BinaryOperator>(Pointer);
    if (!Sum || !Sum->isAdditiveOp())
      return std::nullopt;
    return element(
        target(Sum->getLHS()->getType()->isPointerType() ? Sum->getLHS() : Sum->getRHS()));
  }

  void noteUnordered(const Stmt *Statement, const std::vector<EffectSet> &Operands) {
    const auto MayWrite = [](const EffectSet &Effects) {
      return llvm::any_of(Effects, [](const Effect &Each) { return Each.Action != "reads"; });
    };
    const char *Form = unorderedForm(Statement);
    if (!Form || Operands.size() < 2 || llvm::none_of(Operands, MayWrite))
      return;
    json::Array List;
    for (const EffectSet &Each : Operands)
      List.push_back(listed(Each));
    const SourceLocation Place = Files.Manager.getExpansionLoc(cast<Expr>(Statement)->getExprLoc());
    Unordered.push_back(json::Array{Files.location(Place), Form, std::move(List)});
  }

  void noteAlias(const NamedDecl *Variable, const Expr *Value) {
    const std::optional<unsigned> Index = IndexOf(Variable);
    if (Index && Value && Value->getType()->isPointerType())
      if (const std::optional<Route> To = target(Value))
        Aliases.emplace(*Index, *To);
  }

  void addCall(EffectSet &All, const CallExpr *Call) const {
    const std::string Callee = Call->getDirectCallee() ? symbolOf(Call->getDirectCallee()) : "";
    if (!Callee.empty())
      All.insert({"calls", std::nullopt, Callee, 0});
    for (unsigned Position = 0; Position < Call->getNumArgs(); ++Position) {
      const QualType Type = Call->getArg(Position)->getType();
      if (!Type->isPointerType())
        continue;
      if (const std::optional<Route> To = target(Call->getArg(Position)))
        All.insert(
            {Type->getPointeeType().isConstQualified() ? "shows" : "lends", To, Callee, Position});
    }
  }

  void addOwn(EffectSet &All, const Stmt *Statement) {
    const auto Add = [&](const char *Action, const Expr *Value) {
      if (const std::optional<Route> To = object(Value))
        All.insert({Action, To, "", 0});
    };
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Statement)) {
      if (Cast->getCastKind() == CK_LValueToRValue)
        Add("reads", Cast->getSubExpr());
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(Statement)) {
      if (Unary->isIncrementDecrementOp())
        Add("writes", Unary->getSubExpr());
    } else if (const auto *Store = dyn_cast<BinaryOperator>(Statement);
               Store && Store->isAssignmentOp()) {
      Add("writes", Store->getLHS());
      if (const auto *Name = dyn_cast<DeclRefExpr>(Store->getLHS()->IgnoreParens()))
        noteAlias(Name->getDecl(), Store->getRHS());
    } else if (const auto *Call = dyn_cast<CallExpr>(Statement)) {
      addCall(All, Call);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(Statement)) {
      for (const Decl *Declared : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared))
          noteAlias(Variable, Variable->getInit());
    }
  }

  const Sources &Files;
  VariableIndex IndexOf;
};

} // namespace

void describeEffects(json::Object &Result, const Stmt *Body, const Sources &Files,
                     VariableIndex IndexOf) {
  EffectReader Reader(Files, IndexOf);
  EffectSet All = Reader.read(Body);
  // No caller can see the function's own variables.
  std::erase_if(All, [](const Effect &Each) {
    return Each.Object && Each.Object->Local && !llvm::is_contained(Each.Object->Steps, "*");
  });
  json::Array Aliases;
  for (const auto &[Variable, To] : Reader.Aliases)
    Aliases.push_back(json::Array{Variable, toJSON(To)});
  Result["effects"] = listed(All);
  Result["aliases"] = std::move(Aliases);
  Result["unordered"] = std::move(Reader.Unordered);
}

} // namespace frontend
