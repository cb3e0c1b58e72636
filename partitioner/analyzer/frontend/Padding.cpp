#include "Padding.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace frontend {
namespace {

/// Of a union it is that within any member, since a constant may have been set through that one.
void addPadding(const ASTContext &Context, QualType Type, uint64_t At, llvm::BitVector &Bits) {
  const QualType Element = Context.getBaseElementType(Type);
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record || Type->isIncompleteType())
    return;
  const uint64_t Size = Context.getTypeSize(Element), End = At + Context.getTypeSize(Type);
  for (; At < End; At += Size) {
    llvm::BitVector Spare(Size, true);
    for (const FieldDecl *Field : Record->fields()) {
      const uint64_t Start = Context.getFieldOffset(Field);
      if (Field->isUnnamedBitField() || Field->getType()->isIncompleteType())
        continue;
      Spare.reset(Start, Start + (Field->isBitField() ? Field->getBitWidthValue(Context)
                                                      : Context.getTypeSize(Field->getType())));
      addPadding(Context, Field->getType(), At + Start, Bits);
    }
    for (const unsigned Bit : Spare.set_bits())
      Bits.set(At + Bit);
  }
}

Expr *callOfMarker(ASTContext &Context, Expr *Address, const std::string &Bytes) {
  const SourceLocation Where = Address->getExprLoc();
  const auto Decayed = [&](Expr *Value, QualType Type, CastKind Kind) {
    return ImplicitCastExpr::Create(Context, Context.getPointerType(Type), Kind, Value, nullptr,
                                    VK_PRValue, {});
  };
  const QualType Type = Context.getFunctionNoProtoType(Address->getType());
  auto *Marker =
      FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                           &Context.Idents.get("__split_padded"), Type, nullptr, SC_Extern,
                           /*UsesFPIntrin=*/false, /*isInlineSpecified=*/false,
                           /*hasWrittenPrototype=*/false);
  Expr *Name = DeclRefExpr::Create(Context, {}, {}, Marker, false, Where, Type, VK_PRValue);
  Expr *Text = StringLiteral::Create(
      Context, Bytes, StringLiteralKind::Ordinary, false,
      Context.getStringLiteralArrayType(Context.CharTy, unsigned(Bytes.size())), Where);
  return CallExpr::Create(Context, Decayed(Name, Type, CK_FunctionToPointerDecay),
                          {Address, Decayed(Text, Context.CharTy, CK_ArrayToPointerDecay)},
                          Address->getType(), VK_PRValue, Where, {});
}

} // namespace

Expr *withPadding(ASTContext &Context, Expr *Target) {
  // The engine refuses a larger object.
  constexpr uint64_t MostBits = 8 << 22;
  const QualType Type = Target->getType();
  if (!Type->isRecordType() || Context.getTypeSize(Type) > MostBits)
    return nullptr;
  llvm::BitVector Bits(Context.getTypeSize(Type));
  addPadding(Context, Type, 0, Bits);
  if (Bits.none())
    return nullptr;
  std::string Bytes(Bits.size() / 8, '0');
  for (const unsigned Bit : Bits.set_bits())
    Bytes[Bit / 8] = '1';
  const auto Unary = [&](Expr *Operand, UnaryOperatorKind Kind, QualType Own, ExprValueKind Value) {
    return UnaryOperator::Create(Context, Operand, Kind, Own, Value, OK_Ordinary,
                                 Target->getExprLoc(), false, {});
  };
  Expr *Address = Unary(Target, UO_AddrOf, Context.getPointerType(Type), VK_PRValue);
  return Unary(callOfMarker(Context, Address, Bytes), UO_Deref, Type, VK_LValue);
}

} // namespace frontend
