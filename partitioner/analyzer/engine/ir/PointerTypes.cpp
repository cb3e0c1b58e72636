// Where the types of the source hold pointers. Behind a `void *` an external may follow them or
// write them, and its prototype does not say so.
#include "ir/Module.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace engine {

namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

/// The type of an object, or of the elements of an array of any rank.
const llvm::DIType *elementOf(const llvm::DIType *Type) {
  Type = underlying(Type);
  while (Type && Type->getTag() == llvm::dwarf::DW_TAG_array_type)
    Type = underlying(llvm::cast<llvm::DICompositeType>(Type)->getBaseType());
  return Type && Type->getSizeInBits() >= 8 ? Type : nullptr;
}

template <typename Visit> void eachMember(const llvm::DIType *Type, Visit OnMember) {
  if (const auto *Composite = dyn_cast<llvm::DICompositeType>(Type))
    for (const llvm::DINode *Node : Composite->getElements())
      if (const auto *Field = dyn_cast<llvm::DIDerivedType>(Node))
        OnMember(*Field, int64_t(Field->getOffsetInBits() / 8),
                 int64_t(Field->getSizeInBits() / 8));
}

/// What the pointer at an offset within objects of a type points to.
const llvm::DIType *pointeeAt(const llvm::DIType *Type, int64_t Offset) {
  Type = elementOf(Type);
  if (!Type || Offset < 0)
    return nullptr;
  if (Type->getTag() == llvm::dwarf::DW_TAG_pointer_type)
    return llvm::cast<llvm::DIDerivedType>(Type)->getBaseType();
  Offset %= int64_t(Type->getSizeInBits() / 8);
  const llvm::DIType *Found = nullptr;
  eachMember(Type, [&](const llvm::DIDerivedType &Member, int64_t Begin, int64_t Size) {
    if (!Found && Offset < Begin + Size)
      Found = pointeeAt(Member.getBaseType(), Offset - Begin);
  });
  return Found;
}

/// What the declarations say that the pointer at an address points to.
const llvm::DIType *declaredPointee(const llvm::Value *Address, const llvm::DataLayout &Layout) {
  const unsigned Width = Layout.getIndexSizeInBits(0);
  llvm::APInt Offset(Width, 0);
  // All elements of an array have one type, so indices that are not constant are left out.
  llvm::MapVector<llvm::Value *, llvm::APInt> Indices;
  while (const auto *GEP = dyn_cast<llvm::GEPOperator>(Address)) {
    if (!GEP->collectOffset(Layout, Width, Indices, Offset))
      return nullptr;
    Address = GEP->getPointerOperand();
  }
  const auto *Load = dyn_cast<llvm::LoadInst>(Address);
  const llvm::DIVariable *Var = variableAt(*Address);
  return pointeeAt(Load  ? declaredPointee(Load->getPointerOperand(), Layout)
                   : Var ? Var->getType()
                         : nullptr,
                   Offset.getSExtValue());
}

const DeclaredLink *linkOf(const llvm::DIDerivedType &Member,
                           const std::vector<DeclaredLink> &All) {
  const auto Found = std::ranges::find_if(All, [&](const DeclaredLink &Each) {
    return Each.Member.At.Line == Member.getLine() && Each.Member.Name == Member.getName() &&
           8 * Each.InRecord.Pointer == Member.getOffsetInBits() &&
           Each.Member.At.File == pathOf(Member.getFile());
  });
  return Found == All.end() ? nullptr : &*Found;
}

ByteRange moved(ByteRange Range, int64_t By) {
  return {uint32_t(Range.Begin + By), uint32_t(Range.End + By)};
}

Link moved(Link Each, int64_t By) {
  Each.Pointer += By;
  if (Each.Length)
    Each.Length = moved(*Each.Length, By);
  return Each;
}

} // namespace

const PointerLayout *Program::Ir::pointersIn(const llvm::DIType *Type) {
  Type = elementOf(Type);
  if (!Type || Req.Contracts.empty())
    return nullptr;
  const auto [Entry, IsNew] = PointerLayouts.try_emplace(Type);
  PointerLayout &Layout = Entry->second;
  if (IsNew) {
    Layout.Stride = int64_t(Type->getSizeInBits() / 8);
    if (Type->getTag() == llvm::dwarf::DW_TAG_pointer_type)
      Layout.Pointers.push_back({0, uint32_t(Layout.Stride)});
    eachMember(Type, [&](const llvm::DIDerivedType &Member, int64_t Begin, int64_t Size) {
      const PointerLayout *Inner = pointersIn(Member.getBaseType());
      if (!Inner)
        return;
      if (const DeclaredLink *Own = linkOf(Member, Req.DeclaredLinks))
        Layout.Links.push_back(Own->InRecord);
      for (int64_t At = Begin; At < std::min(Begin + Size, Memory::LargestObject);
           At += Inner->Stride) {
        for (const ByteRange Range : Inner->Pointers)
          Layout.Pointers.push_back(moved(Range, At));
        for (const Link &Each : Inner->Links)
          Layout.Links.push_back(moved(Each, At));
      }
    });
    for (Link &Each : Layout.Links)
      Each.InUnion |= Type->getTag() == llvm::dwarf::DW_TAG_union_type;
  }
  return Layout.Pointers.empty() ? nullptr : &Layout;
}

std::optional<size_t> Program::Ir::ownerOf(llvm::Type *Record, uint64_t Offset) {
  std::optional<size_t> Found;
  if (const llvm::DIType *Type = Req.Owners.empty() ? nullptr : underlying(declared(Record)))
    eachMember(Type, [&](const llvm::DIDerivedType &Member, int64_t, int64_t) {
      const DeclaredLink *Own = linkOf(Member, Req.Owners);
      if (Own && Own->InRecord.Length &&
          (Offset == Own->InRecord.Pointer || Offset == Own->InRecord.Length->Begin))
        Found = size_t(Own - Req.Owners.data());
    });
  return Found;
}

void Program::Ir::addOwners(const llvm::DIType *Type, int64_t Begin, int64_t Size,
                            OwnerList &Into) {
  constexpr size_t MostOwners = 64;
  Type = elementOf(Type);
  const int64_t Stride = Type ? int64_t(Type->getSizeInBits() / 8) : 0;
  const size_t Before = Into.size();
  for (int64_t At = 0; Type && (!At || (At < Size && Into.size() > Before)); At += Stride) {
    if (Into.size() >= MostOwners)
      return;
    eachMember(Type, [&](const llvm::DIDerivedType &Member, int64_t Offset, int64_t Bytes) {
      if (const DeclaredLink *Own = linkOf(Member, Req.Owners))
        Into.emplace_back(Begin + At, size_t(Own - Req.Owners.data()));
      addOwners(Member.getBaseType(), Begin + At + Offset, Bytes, Into);
    });
  }
}

Program::Ir::OwnerList Program::Ir::ownersAt(const llvm::Value &Pointer) {
  OwnerList All;
  if (Req.Owners.empty())
    return All;
  if (const llvm::DIVariable *Var = variableAt(Pointer))
    addOwners(Var->getType(), 0, int64_t(Var->getSizeInBits().value_or(0) / 8), All);
  else if (const auto *Load = dyn_cast<llvm::LoadInst>(&Pointer))
    addOwners(declaredPointee(Load->getPointerOperand(), layout()), 0, 0, All);
  return All;
}

Program::Ir::OwnerList Program::Ir::ownersBehind(const llvm::StoreInst &Store) {
  OwnerList All;
  if (!Req.Owners.empty() && llvm::isa<llvm::Argument>(Store.getValueOperand()))
    addOwners(declaredPointee(Store.getPointerOperand(), layout()), 0, 0, All);
  return All;
}

const PointerLayout *Program::Ir::pointersBehind(const llvm::StoreInst &Store) {
  return pointersIn(declaredPointee(Store.getPointerOperand(), layout()));
}

} // namespace engine
