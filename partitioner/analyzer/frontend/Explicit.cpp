#include "Explicit.h"

#include "Padding.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"

using namespace clang;

namespace frontend {
namespace {

template <typename... Kinds> bool hasWithin(const Stmt *Statement) {
  return Statement &&
         (isa<Kinds...>(Statement) || llvm::any_of(Statement->children(), hasWithin<Kinds...>));
}

CompoundStmt *inBraces(ASTContext &Context, Stmt *Statement) {
  return CompoundStmt::Create(Context, {Statement}, {}, Statement->getBeginLoc(),
                              Statement->getEndLoc());
}

/// Clang describes no variable whose declaration is only jumped over, unless it has a label.
Stmt *labelled(Stmt *Statement, FunctionDecl *Function) {
  ASTContext &Context = Function->getASTContext();
  const SourceLocation Where = Statement->getBeginLoc();
  auto *Label = LabelDecl::Create(Context, Function, Where, &Context.Idents.get("reached"));
  Label->setStmt(new (Context) LabelStmt(Where, Label, Statement));
  return Label->getStmt();
}

/// Whether an object, or what a pointer points to, is named by way of a global alone.
bool isPartOfGlobal(const Expr *Place) {
  Place = Place->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(Place))
    return Cast->getCastKind() != CK_LValueToRValue && isPartOfGlobal(Cast->getSubExpr());
  if (const auto *Unary = dyn_cast<UnaryOperator>(Place))
    return isPartOfGlobal(Unary->getSubExpr());
  if (const auto *Sum = dyn_cast<BinaryOperator>(Place))
    return Sum->isAdditiveOp() && (isPartOfGlobal(Sum->getLHS()) || isPartOfGlobal(Sum->getRHS()));
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return isPartOfGlobal(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return isPartOfGlobal(Element->getBase());
  const auto *Name = dyn_cast<DeclRefExpr>(Place);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasGlobalStorage();
}

/// The object whose address this takes, if any.
Expr *addressed(Stmt *Statement) {
  auto *Decay = dyn_cast_or_null<ImplicitCastExpr>(Statement);
  if (Decay && Decay->getCastKind() == CK_ArrayToPointerDecay)
    return Decay->getSubExpr()->IgnoreParens();
  auto *Address = dyn_cast_or_null<UnaryOperator>(Statement);
  const bool IsAddress = Address && Address->getOpcode() == UO_AddrOf;
  return IsAddress ? Address->getSubExpr()->IgnoreParens() : nullptr;
}

/// Clang describes no type that only a literal has, unless a cast names it.
Expr *castToItself(ASTContext &Context, Expr *Pointer) {
  const SourceLocation Where = Pointer->getExprLoc();
  return CStyleCastExpr::Create(Context, Pointer->getType(), VK_PRValue, CK_NoOp, Pointer, nullptr,
                                {}, Context.getTrivialTypeSourceInfo(Pointer->getType()), Where,
                                Where);
}

/// The first member of a struct in a global, if this takes its address.
MemberExpr *firstMemberIn(Stmt *Statement) {
  auto *Member = dyn_cast_or_null<MemberExpr>(addressed(Statement));
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  const bool IsFirst = Field && !Field->getFieldIndex() && !Field->getParent()->isUnion();
  return IsFirst && isPartOfGlobal(Member) ? Member : nullptr;
}

/// `({ __asm__(""); Pointer; })`, which is no constant, so that the step to a first member stays.
Expr *unfolded(ASTContext &Context, Expr *Pointer) {
  const SourceLocation Where = Pointer->getExprLoc();
  StringLiteral *Empty =
      StringLiteral::Create(Context, "", StringLiteralKind::Ordinary, false,
                            Context.getStringLiteralArrayType(Context.CharTy, 0), Where);
  Stmt *Barrier =
      new (Context) GCCAsmStmt(Context, Where, /*issimple=*/true, /*isvolatile=*/true, 0, 0,
                               nullptr, nullptr, nullptr, Empty, 0, nullptr, 0, Where);
  return new (Context) StmtExpr(CompoundStmt::Create(Context, {Barrier, Pointer}, {}, Where, Where),
                                Pointer->getType(), Where, Where, 0);
}

Expr *unfoldedBase(ASTContext &Context, const MemberExpr *Member) {
  Expr *Base = Member->getBase();
  if (Member->isArrow())
    return unfolded(Context, Base);
  const auto Unary = [&](Expr *Operand, UnaryOperatorKind Kind, QualType Type,
                         ExprValueKind Value) {
    return UnaryOperator::Create(Context, Operand, Kind, Type, Value, OK_Ordinary,
                                 Base->getExprLoc(), false, {});
  };
  Expr *Address = Unary(Base, UO_AddrOf, Context.getPointerType(Base->getType()), VK_PRValue);
  return Unary(unfolded(Context, Address), UO_Deref, Base->getType(), VK_LValue);
}

const Expr *conditionOf(const Stmt *Statement) {
  if (const auto *Loop = dyn_cast_or_null<WhileStmt>(Statement))
    return Loop->getCond();
  if (const auto *Loop = dyn_cast_or_null<DoStmt>(Statement))
    return Loop->getCond();
  const auto *Choice = dyn_cast_or_null<SwitchStmt>(Statement);
  return Choice ? Choice->getCond() : nullptr;
}

/// Whether what is within it may have to be a constant.
bool needsConstants(const Stmt *Statement) {
  const auto *Declared = dyn_cast<DeclStmt>(Statement);
  return isa<AsmStmt, ConstantExpr>(Statement) ||
         (Declared && llvm::any_of(Declared->decls(), [](const Decl *Each) {
            return isa<VarDecl>(Each) && cast<VarDecl>(Each)->hasGlobalStorage();
          }));
}

} // namespace

void ExplicitForms::rewrite(FunctionDecl *Function) { visit(Function->getBody(), Function); }

void ExplicitForms::visit(Stmt *Parent, FunctionDecl *Function) {
  ASTContext &Context = Function->getASTContext();
  if (needsConstants(Parent))
    return;
  for (Stmt *Child : Parent->children())
    if (Child)
      visit(Child, Function);
  if (MemberExpr *Member = firstMemberIn(Parent))
    replace(*Member->child_begin(), unfoldedBase(Context, Member));
  if (auto *Store = dyn_cast<BinaryOperator>(Parent); Store && Store->getOpcode() == BO_Assign)
    if (Expr *Marked = withPadding(Context, Store->getLHS()))
      replace(*Store->child_begin(), Marked);

  const Stmt *Body = isa<WhileStmt>(Parent) ? cast<WhileStmt>(Parent)->getBody()
                     : isa<DoStmt>(Parent)  ? cast<DoStmt>(Parent)->getBody()
                     : isa<ForStmt>(Parent) ? cast<ForStmt>(Parent)->getBody()
                                            : nullptr;
  const bool IsEntered = isa<CompoundStmt>(Parent) && hasWithin<SwitchCase, LabelStmt>(Parent);
  bool IsReached = Parent == Function->getBody();
  for (Stmt *&Child : Parent->children()) {
    if (isa<Expr>(Parent) && isa_and_nonnull<CompoundLiteralExpr>(addressed(Child)))
      replace(Child, castToItself(Context, cast<Expr>(Child)));
    // A loop and its body are scopes even without braces.
    const bool IsBare = Body && Child == Body && !isa<CompoundStmt>(Body);
    if (hasWithin<CompoundLiteralExpr>(IsBare ? Body : conditionOf(Child)))
      replace(Child, inBraces(Context, Child));
    const bool Declares = isa_and_nonnull<DeclStmt>(Child);
    if (IsEntered && Declares && !IsReached)
      replace(Child, labelled(Child, Function));
    IsReached = Declares;
  }
}

void ExplicitForms::replace(Stmt *&Place, Stmt *Other) {
  Shelved.emplace_back(&Place, std::exchange(Place, Other));
}

void ExplicitForms::exchange() {
  for (auto &[Place, Other] : Shelved)
    std::swap(*Place, Other);
}

} // namespace frontend
