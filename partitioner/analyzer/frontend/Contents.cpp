#include "Contents.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace frontend {
namespace {

bool accessesMemory(const Stmt *Statement) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Statement)) {
    const auto *Name = dyn_cast<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Cast->getCastKind() == CK_LValueToRValue && !(Variable && Variable->hasLocalStorage());
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(Statement))
    return Binary->isAssignmentOp();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Statement))
    return Unary->isIncrementDecrementOp();
  if (const auto *Call = dyn_cast<CallExpr>(Statement))
    return Call->getDirectCallee() && symbolOf(Call->getDirectCallee()).empty();
  return isa<AtomicExpr, VAArgExpr, AsmStmt>(Statement);
}

bool isJump(const Stmt *Statement) {
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(Statement))
    return Asm->isAsmGoto();
  return isa<ReturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt>(Statement);
}

/// The object of which an lvalue is a member or an element.
const Expr *wholeObject(const Expr *Part) {
  if (const auto *Member = dyn_cast<MemberExpr>(Part); Member && !Member->isArrow())
    return wholeObject(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Part))
    if (const Expr *Array = Element->getBase()->IgnoreImpCasts(); Array->getType()->isArrayType())
      return wholeObject(Array);
  return Part;
}

/// Whether a call takes or gives a pointer to a record, yet cannot show the record's bytes.
bool onlyClearsOrAllocates(const Expr *Value) {
  const auto *Call = dyn_cast<CallExpr>(Value);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && llvm::is_contained({"memset", "__builtin_memset", "bzero", "explicit_bzero",
                                       "malloc", "calloc", "free"},
                                      Callee->getName());
}

class Gatherer : public RecursiveASTVisitor<Gatherer> {
public:
  Gatherer(Contents &Found, ASTContext &Context) : Found(Found), Context(Context) {}

  bool VisitDeclRefExpr(DeclRefExpr *Name) {
    return refer(Name->getLocation(), Name->getDecl(), Name);
  }
  bool VisitUnaryOperator(UnaryOperator *Unary) {
    if (Unary->getOpcode() == UO_AddrOf)
      setting(wholeObject(Unary->getSubExpr())).IsAddressed = true;
    return true;
  }
  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *Size) {
    if (Size->isArgumentType())
      return true;
    if (const auto *Brackets = dyn_cast<ParenExpr>(Size->getArgumentExpr()))
      setting(Brackets->getSubExpr()).IsWhole = true;
    Found.AsksAlignment |=
        Size->getKind() != UETT_SizeOf && isa<DeclRefExpr>(Size->getArgumentExpr()->IgnoreParens());
    return true;
  }
  bool VisitBinaryOperator(BinaryOperator *Binary) {
    const auto IsAddress = [&](const Expr *Value) {
      return Value->getType()->isPointerType() && !Value->IgnoreParenCasts()->isNullPointerConstant(
                                                      Context, Expr::NPC_NeverValueDependent);
    };
    if (Binary->isComparisonOp() || Binary->getOpcode() == BO_Sub)
      Found.ComparesAddresses |= IsAddress(Binary->getLHS()) && IsAddress(Binary->getRHS());
    if (Binary->getOpcode() == BO_Assign)
      addRecord(Found.Assigned, Binary->getType());
    return true;
  }
  bool VisitCastExpr(CastExpr *Cast) {
    const Expr *Value = Cast->getSubExpr();
    Found.ComparesAddresses |= Cast->getCastKind() == CK_PointerToIntegral;
    if (!llvm::is_contained({CK_BitCast, CK_PointerToIntegral}, Cast->getCastKind()) ||
        Harmless.contains(Cast) || onlyClearsOrAllocates(Value))
      return true;
    for (const QualType Type : {Cast->getType(), Value->getType()})
      if (Type->isPointerType())
        addRecord(Found.Reinterpreted, Type->getPointeeType());
    return true;
  }
  bool VisitCallExpr(CallExpr *Call) {
    if (onlyClearsOrAllocates(Call) && Call->getNumArgs())
      Harmless.insert(Call->getArg(0));
    for (const Expr *Argument : Call->arguments()) {
      const auto *Address = dyn_cast<UnaryOperator>(Argument->IgnoreImpCasts());
      if (Address && Address->getOpcode() == UO_AddrOf)
        setting(Address->getSubExpr()).Ampersand = Address->getOperatorLoc();
      else
        setting(Argument->IgnoreImpCasts()).IsWhole = true;
    }
    return true;
  }
  bool VisitMemberExpr(MemberExpr *Member) {
    if (!Member->isArrow())
      setting(Member->getBase()).Dot = Member->getOperatorLoc();
    return refer(Member->getMemberLoc(), Member->getMemberDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Name) {
    return refer(Name.getNameLoc(), Name.getTypedefNameDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc Name) {
    for (const TagDecl *Tag : Name.getDecl()->redecls())
      refer(Name.getNameLoc(), Tag);
    return true;
  }

  bool VisitDecl(Decl *Declaration) {
    Found.Declarations.push_back(Declaration);
    if (const auto *Cleanup = Declaration->getAttr<CleanupAttr>())
      refer(Declaration->getLocation(), Cleanup->getFunctionDecl());
    if (const auto *Alias = Declaration->getAttr<AliasAttr>()) {
      ASTContext &Context = Declaration->getASTContext();
      for (const NamedDecl *Target :
           Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Alias->getAliasee())))
        refer(Declaration->getLocation(), Target);
    }
    return true;
  }

  bool VisitStmt(Stmt *Statement) {
    if (accessesMemory(Statement))
      Found.Accesses.push_back(Statement);
    if (const auto *Call = dyn_cast<CallExpr>(Statement))
      Found.Calls.push_back(Call);
    else if (const auto *Declaration = dyn_cast<DeclStmt>(Statement))
      Found.DeclarationStatements.push_back(Declaration);
    else if (const auto *Choice = dyn_cast<IfStmt>(Statement))
      Found.Choices.push_back(Choice);
    else if (const auto *Loop = dyn_cast<ForStmt>(Statement))
      Found.LoopHeads.push_back(Loop->getInit());
    else if (isJump(Statement))
      Found.Jumps.push_back(Statement);
    else if (isa<PredefinedExpr, SourceLocExpr>(Statement))
      Found.Positionals.push_back(cast<Expr>(Statement));
    return true;
  }

private:
  void addRecord(std::set<std::string> &Names, QualType Type) const {
    Type = Context.getBaseElementType(Type).getCanonicalType().getUnqualifiedType();
    PrintingPolicy Policy(Context.getLangOpts());
    Policy.AnonymousTagLocations = false;
    if (Type->isRecordType())
      Names.insert(Type.getAsString(Policy));
  }

  Contents::Setting &setting(const Expr *Value) {
    const auto *Name = dyn_cast<DeclRefExpr>(Value);
    return Name ? Found.Settings[Name] : Ignored;
  }

  bool refer(SourceLocation Place, const NamedDecl *Target, const DeclRefExpr *Name = nullptr) {
    if (Place.isValid())
      Found.References.push_back({Place, Target, Name});
    return true;
  }

  Contents &Found;
  ASTContext &Context;
  Contents::Setting Ignored;
  llvm::DenseSet<const Expr *> Harmless;
};

} // namespace

Contents::Contents(Decl *Root) { Gatherer(*this, Root->getASTContext()).TraverseDecl(Root); }

std::string symbolOf(const NamedDecl *Declaration) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
    const SourceManager &Manager = Function->getASTContext().getSourceManager();
    const bool Intrinsic =
        Function->isStatic() &&
        Manager.isInSystemHeader(Manager.getExpansionLoc(Function->getFirstDecl()->getLocation()));
    if (Intrinsic || Function->getMostRecentDecl()->isImplicit() ||
        Function->getName() == "__split_declassify")
      return {};
  } else if (const auto *Variable = dyn_cast<VarDecl>(Declaration);
             !Variable || !Variable->hasGlobalStorage()) {
    return {};
  }
  if (const auto *Label = Declaration->getMostRecentDecl()->getAttr<AsmLabelAttr>())
    return Label->getLabel().str();
  return Declaration->getName().str();
}

} // namespace frontend
