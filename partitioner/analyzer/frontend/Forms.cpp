#include "Forms.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace frontend {
namespace {

const Expr *firstTested(const Expr *Condition) {
  Condition = Condition->IgnoreImpCasts();
  if (const auto *Binary = dyn_cast<BinaryOperator>(Condition); Binary && !Binary->isAssignmentOp())
    return firstTested(Binary->getLHS());
  const auto *Not = dyn_cast<UnaryOperator>(Condition);
  return Not && Not->getOpcode() == UO_LNot ? Not->getSubExpr() : Condition;
}

bool keepsValue(const ImplicitCastExpr *Cast, const ASTContext &Context) {
  if (Cast->getCastKind() != CK_IntegralCast)
    return llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_ArrayToPointerDecay},
                              Cast->getCastKind()) ||
           (Cast->getCastKind() == CK_BitCast && Cast->getType()->isPointerType());
  const QualType From = Cast->getSubExpr()->getType(), To = Cast->getType();
  const bool WasSigned = From->isSignedIntegerOrEnumerationType();
  if (WasSigned == To->isSignedIntegerOrEnumerationType())
    return Context.getIntWidth(From) <= Context.getIntWidth(To);
  return !WasSigned && Context.getIntWidth(From) < Context.getIntWidth(To);
}

bool isAllZeros(const Expr *Value, ASTContext &Context) {
  if (!Value || isa<ImplicitValueInitExpr>(Value))
    return true;
  if (const auto *List = dyn_cast<InitListExpr>(Value))
    return llvm::all_of(List->inits(), [&](const Expr *Each) { return isAllZeros(Each, Context); });
  return Value->IgnoreParenImpCasts()->isNullPointerConstant(
             Context, Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull;
}

bool holdsList(const Stmt *Value) {
  return Value && (isa<InitListExpr>(Value) || llvm::any_of(Value->children(), holdsList));
}

using BitRanges = std::vector<std::pair<uint64_t, uint64_t>>;

void addGiven(BitRanges &Bits, const Expr *Value, uint64_t Start, uint64_t Width,
              const ASTContext &Context) {
  if (isa<ImplicitValueInitExpr>(Value))
    return;
  const auto *List = dyn_cast<InitListExpr>(Value);
  const ArrayType *Array = Context.getAsArrayType(Value->getType());
  const RecordDecl *Record = Value->getType()->getAsRecordDecl();
  if (!List || !(Array || Record) || List->isStringLiteralInit()) {
    if (Bits.empty() || Bits.back().second != Start)
      Bits.emplace_back(Start, Start);
    Bits.back().second = Start + Width;
    return;
  }
  unsigned Index = 0;
  if (Array) {
    const uint64_t Step = Context.getTypeSize(Array->getElementType());
    for (const Expr *Element : List->inits())
      addGiven(Bits, Element, Start + (Step * Index++), Step, Context);
    return;
  }
  for (const FieldDecl *Field : Record->fields()) {
    const bool IsOther = Record->isUnion() && Field != List->getInitializedFieldInUnion();
    if (Field->isUnnamedBitField() || IsOther || Index == List->getNumInits())
      continue;
    addGiven(Bits, List->getInit(Index++), Start + Context.getFieldOffset(Field),
             Field->isBitField() ? Field->getBitWidthValue(Context)
                                 : Context.getTypeSize(Field->getType()),
             Context);
  }
}

} // namespace

llvm::json::Array givenBits(const InitListExpr *List, const ASTContext &Context) {
  BitRanges Bits;
  addGiven(Bits, List, 0, Context.getTypeSize(List->getType()), Context);
  llvm::json::Array Result;
  for (const auto &[Start, End] : Bits)
    Result.push_back(llvm::json::Array{Start, End});
  return Result;
}

LeadingCall leadingCall(const Stmt *Statement) {
  const Expr *Value = dyn_cast<Expr>(Statement);
  const DeclRefExpr *Target = nullptr;
  if (const auto *Exit = dyn_cast<ReturnStmt>(Statement)) {
    Value = Exit->getRetValue();
  } else if (const auto *Choice = dyn_cast<IfStmt>(Statement)) {
    Value = firstTested(Choice->getCond());
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(Statement)) {
    const auto *Variable =
        Declaration->isSingleDecl() ? dyn_cast<VarDecl>(Declaration->getSingleDecl()) : nullptr;
    if (Variable && !Variable->getType()->isVariablyModifiedType())
      Value = Variable->getInit();
  } else if (const auto *Cast = dyn_cast<CStyleCastExpr>(Statement)) {
    Value = Cast->getCastKind() == CK_ToVoid ? Cast->getSubExpr() : nullptr;
  } else if (const auto *Store = dyn_cast<BinaryOperator>(Statement)) {
    Target = dyn_cast<DeclRefExpr>(Store->getLHS());
    Value = Target && Store->getOpcode() == BO_Assign ? Store->getRHS() : nullptr;
  }
  return {Value ? dyn_cast<CallExpr>(Value->IgnoreImpCasts()) : nullptr, Target};
}

const ValueDecl *passedVariable(const Expr *Argument, const ASTContext &Context) {
  while (const auto *Cast = dyn_cast<ImplicitCastExpr>(Argument->IgnoreParens())) {
    if (!keepsValue(Cast, Context))
      return nullptr;
    Argument = Cast->getSubExpr();
  }
  const auto *Name = dyn_cast<DeclRefExpr>(Argument->IgnoreParens());
  return Name ? Name->getDecl() : nullptr;
}

const char *initialiserForm(const Expr *Value, ASTContext &Context) {
  if (isa<InitListExpr>(Value->IgnoreImpCasts()))
    return isAllZeros(Value, Context) ? "zeros" : "list";
  return holdsList(Value) ? "literal" : "value";
}

bool mayStore(const Stmt *Access) {
  if (const auto *Call = dyn_cast<CallExpr>(Access))
    return !Call->getDirectCallee()->hasAttr<ConstAttr>() &&
           !Call->getDirectCallee()->hasAttr<PureAttr>();
  return !isa<ImplicitCastExpr>(Access);
}

} // namespace frontend
