#include "Padding.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace frontend {
namespace {

void addValueBits(const ASTContext &Context, QualType Type, uint64_t At, llvm::BitVector &Bits) {
  if (Type->isIncompleteType())
    return;
  const QualType Element = Context.getBaseElementType(Type);
  const RecordDecl *Record = Element->getAsRecordDecl();
  const uint64_t End = At + Context.getTypeSize(Type);
  if (!Record)
    Bits.set(At, End);
  for (; Record && At < End; At += Context.getTypeSize(Element))
    for (const FieldDecl *Field : Record->fields()) {
      const uint64_t Start = At + Context.getFieldOffset(Field);
      if (!Field->isBitField())
        addValueBits(Context, Field->getType(), Start, Bits);
      else if (!Field->isUnnamedBitField())
        Bits.set(Start, Start + Field->getBitWidthValue(Context));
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
  addValueBits(Context, Type, 0, Bits);
  if (Bits.all())
    return nullptr;
  std::string Bytes(Bits.size() / 8, '0');
  for (const unsigned Bit : Bits.flip().set_bits())
    Bytes[Bit / 8] = '1';
  const auto Unary = [&](Expr *Operand, UnaryOperatorKind Kind, QualType Own, ExprValueKind Value) {
    return UnaryOperator::Create(Context, Operand, Kind, Own, Value, OK_Ordinary,
                                 Target->getExprLoc(), false, {});
  };
  Expr *Address = Unary(Target, UO_AddrOf, Context.getPointerType(Type), VK_PRValue);
  return Unary(callOfMarker(Context, Address, Bytes), UO_Deref, Type, VK_LValue);
}

} // namespace frontend
