#include "Divergence.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace frontend {
namespace {

class Finder : public RecursiveASTVisitor<Finder> {
public:
  Finder(const ASTContext &Context, const Sources &Files) : Context(Context), Files(Files) {}

  bool VisitGenericSelectionExpr(GenericSelectionExpr *Choice) {
    const Expr *Subject = Choice->isExprPredicate() ? Choice->getControllingExpr() : nullptr;
    if (Subject && (Subject->getSourceBitField() || narrowWidth(Subject)))
      add(Choice, "GCC and Clang give a bit-field different types in `_Generic`", Cast);
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *Binary) {
    const Expr *Left = Binary->getLHS(), *Right = Binary->getRHS();
    if (const FieldDecl *Field = Left->getSourceBitField();
        Field && Binary->isAssignmentOp() &&
        llvm::is_contained({BO_Assign, BO_AddAssign, BO_SubAssign}, Binary->getOpcode()))
      truncate(Right, Field->getBitWidthValue(Context));
    if (Binary->getOpcode() == BO_And && narrowWidth(Left))
      if (const std::optional<llvm::APSInt> Mask = Right->getIntegerConstantExpr(Context);
          Mask && !Mask->isNegative())
        truncate(Left, Mask->getActiveBits());
    const bool Overflows =
        Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul || Binary->getOpcode() == BO_Shl;
    const bool Converts =
        Binary->isMultiplicativeOp() || Binary->isBitwiseOp() || Binary->isComparisonOp();
    if ((Overflows && showsWidth(Binary)) ||
        (Converts && commonWidth(Left, Right) && Left->getType()->isUnsignedIntegerType() &&
         (mayBeNegative(Left) || mayBeNegative(Right))))
      add(Binary, Narrower, Cast);
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *Unary) {
    const bool Overflows = Unary->getOpcode() == UO_Not || Unary->getOpcode() == UO_Minus;
    if (Overflows && showsWidth(Unary))
      add(Unary, Narrower, Cast);
    return true;
  }

  bool VisitCastExpr(CastExpr *Conversion) {
    if (Conversion->getCastKind() == CK_IntegralCast && narrowWidth(Conversion->getSubExpr()))
      truncate(Conversion->getSubExpr(), Context.getIntWidth(Conversion->getType()));
    return true;
  }

  bool VisitExpr(Expr *Value) {
    const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Value);
    const QualType Type = Size ? Size->getTypeOfArgument() : Value->getType();
    if (!Type.isNull() && isPadded(Type->isPointerType() ? Type->getPointeeType() : Type))
      add(Value, "GCC and Clang lay out an `_Atomic` struct of this size differently",
          "give the struct a size that is a power of two, or drop `_Atomic`");
    return true;
  }

  json::Array Found;

private:
  static constexpr const char *Narrower =
      "GCC computes with a bit-field of over 32 bits in its own width, and Clang in its type's";
  static constexpr const char *Cast = "cast the bit-field to its declared type first";

  void add(const Expr *Where, const char *Message, const char *Fix) {
    Found.push_back(json::Array{Files.location(Where->getExprLoc()), Message, Fix});
  }

  /// Notes that only so many low bits of a value are used, and so of the operands that give them.
  void truncate(const Expr *Value, unsigned Bits) {
    Value = Value->IgnoreParenImpCasts();
    if (!narrowWidth(Value) || !UsedBits.try_emplace(Value, Bits).second)
      return;
    if (const auto *Unary = dyn_cast<UnaryOperator>(Value))
      truncate(Unary->getSubExpr(), Bits);
    const auto *Binary = dyn_cast<BinaryOperator>(Value);
    if (Binary &&
        (Binary->isAdditiveOp() || Binary->isBitwiseOp() || Binary->getOpcode() == BO_Mul)) {
      truncate(Binary->getLHS(), Bits);
      truncate(Binary->getRHS(), Bits);
    }
  }

  bool showsWidth(const Expr *Value) {
    const unsigned Width = narrowWidth(Value);
    return Width && (!UsedBits.contains(Value) || UsedBits[Value] > Width);
  }

  /// The width of a value to which GCC gives the type of a wide bit-field, or else zero.
  unsigned narrowWidth(const Expr *Value) {
    Value = Value->IgnoreParenImpCasts();
    if (!Value->getType()->isIntegerType() ||
        Context.getIntWidth(Value->getType()) <= Context.getIntWidth(Context.IntTy))
      return 0;
    if (!Widths.contains(Value)) {
      const unsigned Width = findWidth(Value);
      Widths[Value] = Width;
    }
    return Widths[Value];
  }

  unsigned findWidth(const Expr *Value) {
    if (const FieldDecl *Field = Value->getSourceBitField()) {
      const unsigned Width = Field->getBitWidthValue(Context);
      return Width < Context.getIntWidth(Field->getType()) &&
                     Width > Context.getIntWidth(Context.IntTy)
                 ? Width
                 : 0;
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(Value))
      return narrowWidth(Unary->getSubExpr());
    if (const auto *Block = dyn_cast<StmtExpr>(Value))
      return narrowWidth(cast<ValueStmt>(Block->getSubStmt()->getStmtExprResult())->getExprStmt());
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Value))
      return commonWidth(Choice->getTrueExpr(), Choice->getFalseExpr());
    const auto *Binary = dyn_cast<BinaryOperator>(Value);
    if (!Binary || Binary->isAssignmentOp())
      return 0;
    return Binary->isShiftOp()   ? narrowWidth(Binary->getLHS())
           : Binary->isCommaOp() ? narrowWidth(Binary->getRHS())
                                 : commonWidth(Binary->getLHS(), Binary->getRHS());
  }

  /// An operand of a full width brings the other to that in both compilers.
  unsigned commonWidth(const Expr *Left, const Expr *Right) {
    const auto IsFull = [&](const Expr *Value) {
      Value = Value->IgnoreParenImpCasts();
      if (!Value->getType()->isIntegerType())
        return true;
      const FieldDecl *Field = Value->getSourceBitField();
      const unsigned Width =
          Field ? Field->getBitWidthValue(Context) : Context.getIntWidth(Value->getType());
      return Width > Context.getIntWidth(Context.IntTy) && !narrowWidth(Value);
    };
    return IsFull(Left) || IsFull(Right) ? 0 : std::max(narrowWidth(Left), narrowWidth(Right));
  }

  bool mayBeNegative(const Expr *Value) const {
    Value = Value->IgnoreParenImpCasts();
    const std::optional<llvm::APSInt> Number = Value->getIntegerConstantExpr(Context);
    return Number ? Number->isNegative() : Value->getType()->isSignedIntegerType();
  }

  /// Whether Clang rounds an atomic object in this type up to a power of two, which GCC does not.
  bool isPadded(QualType Type) {
    Type = Context.getBaseElementType(Type);
    if (const auto *Atomic = Type->getAs<AtomicType>(); Atomic && !Type->isIncompleteType())
      return Context.getTypeSize(Atomic) != Context.getTypeSize(Atomic->getValueType());
    const RecordDecl *Record = Type->getAsRecordDecl();
    return Record && Seen.insert(Record).second &&
           llvm::any_of(Record->fields(),
                        [&](const FieldDecl *Field) { return isPadded(Field->getType()); });
  }

  const ASTContext &Context;
  const Sources &Files;
  llvm::DenseMap<const Expr *, unsigned> Widths, UsedBits;
  llvm::DenseSet<const RecordDecl *> Seen;
};

} // namespace

json::Array divergences(const FunctionDecl *Function, const Sources &Files) {
  Finder Walk(Function->getASTContext(), Files);
  Walk.TraverseStmt(Function->getBody());
  return std::move(Walk.Found);
}

} // namespace frontend
