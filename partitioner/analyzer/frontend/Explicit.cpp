#include "Explicit.h"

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
  auto *Label = LabelDecl::Create(Context, Function, Where, &Context.Idents.get("declaration"));
  Label->setStmt(new (Context) LabelStmt(Where, Label, Statement));
  return Label->getStmt();
}

bool isPartOfGlobal(const Expr *Place) {
  Place = Place->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return !Member->isArrow() && isPartOfGlobal(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return isPartOfGlobal(Element->getBase());
  const auto *Name = dyn_cast<DeclRefExpr>(Place);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasGlobalStorage();
}

/// The first member of a struct in a global, if this takes its address.
MemberExpr *firstMemberIn(Stmt *Statement) {
  auto *Decay = dyn_cast<ImplicitCastExpr>(Statement);
  auto *Address = dyn_cast<UnaryOperator>(Statement);
  Expr *Place = nullptr;
  if (Decay && Decay->getCastKind() == CK_ArrayToPointerDecay)
    Place = Decay->getSubExpr();
  if (Address && Address->getOpcode() == UO_AddrOf)
    Place = Address->getSubExpr();
  auto *Member = Place ? dyn_cast<MemberExpr>(Place->IgnoreParens()) : nullptr;
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  const bool IsFirst = Field && !Field->getFieldIndex() && !Field->getParent()->isUnion();
  return IsFirst && isPartOfGlobal(Member) ? Member : nullptr;
}

/// `*({ &Place; })`, whose address is no constant, so that the step to its first member stays.
Expr *unfolded(ASTContext &Context, Expr *Place) {
  const QualType Pointer = Context.getPointerType(Place->getType());
  const SourceLocation Where = Place->getExprLoc();
  Expr *Address = UnaryOperator::Create(Context, Place, UO_AddrOf, Pointer, VK_PRValue, OK_Ordinary,
                                        Where, false, {});
  Expr *Value = new (Context) StmtExpr(inBraces(Context, Address), Pointer, Where, Where, 0);
  return UnaryOperator::Create(Context, Value, UO_Deref, Place->getType(), VK_LValue, OK_Ordinary,
                               Where, false, {});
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
    replace(*Member->child_begin(), unfolded(Context, Member->getBase()));

  const Stmt *Body = isa<WhileStmt>(Parent) ? cast<WhileStmt>(Parent)->getBody()
                     : isa<DoStmt>(Parent)  ? cast<DoStmt>(Parent)->getBody()
                     : isa<ForStmt>(Parent) ? cast<ForStmt>(Parent)->getBody()
                                            : nullptr;
  const bool IsEntered = isa<CompoundStmt>(Parent) && hasWithin<SwitchCase, LabelStmt>(Parent);
  bool IsReached = Parent == Function->getBody();
  for (Stmt *&Child : Parent->children()) {
    // The body of a loop is a scope even without braces.
    if (Body && Child == Body && !isa<CompoundStmt>(Body) && hasWithin<CompoundLiteralExpr>(Body))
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
