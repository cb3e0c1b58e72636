#include "ir/Lowering.h"
#include "ir/Relevance.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

#include <utility>

namespace engine {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

namespace {

bool wide(llvm::Type *Type) { return Type->getScalarSizeInBits() > 64; }

/// An array of one element or none, or a struct that ends in one.
bool mayBeFlexible(llvm::Type *Type) {
  if (Type->isStructTy() && Type->getStructNumElements())
    Type = Type->getStructElementType(Type->getStructNumElements() - 1);
  return Type->isArrayTy() && Type->getArrayNumElements() <= 1;
}

/// Whether the struct whose member is taken is a variable or an element, so that it cannot go on.
bool hasFixedSize(const llvm::GEPOperator &GEP) {
  const llvm::Value *Base = GEP.getPointerOperand();
  const auto *Local = dyn_cast<llvm::AllocaInst>(Base);
  const auto *Element = dyn_cast<llvm::GEPOperator>(Base);
  return GEP.getSourceElementType() == (Local ? Local->getAllocatedType()
                                        : Element && Element->getSourceElementType()->isArrayTy()
                                            ? Element->getResultElementType()
                                            : nullptr);
}

/// The C library's functions on bytes cast no pointer back to its struct.
bool isOnlyBytes(const llvm::GEPOperator &GEP) {
  return isa<Instruction>(GEP) && llvm::all_of(GEP.users(), [](const llvm::User *User) {
           const auto *Call = dyn_cast<llvm::CallBase>(User);
           return Call && (isa<llvm::MemIntrinsic>(Call) ||
                           llvm::is_contained({"memcpy", "memmove", "memset", "memcmp"},
                                              Call->getCalledOperand()->getName()));
         });
}

void addMembers(const llvm::DataLayout &Layout, llvm::StructType *Record, int64_t Base,
                StructLayout &Into) {
  for (unsigned I = 0; I < Record->getNumElements(); I++) {
    llvm::Type *Type = Record->getElementType(I);
    const auto Offset = int64_t(Layout.getStructLayout(Record)->getElementOffset(I));
    if (Offset || Type->isArrayTy())
      Into.Members.emplace(Base + Offset, Base + Offset + int64_t(Layout.getTypeAllocSize(Type)));
    if (auto *Inner = dyn_cast<llvm::StructType>(Type))
      addMembers(Layout, Inner, Base + Offset, Into);
  }
}

/// The byte behind a bool that is read from memory, or null.
const llvm::Value *byteOfBool(const llvm::Value *Bit) {
  const auto *Low = dyn_cast<llvm::TruncInst>(Bit);
  return Low && Low->getName().starts_with("loadedv") && Low->getSrcTy()->isIntegerTy(8)
             ? Low->getOperand(0)
             : nullptr;
}

bool aboutToSetBitField(const llvm::LoadInst &Load) {
  return Load.hasOneUse() && Load.user_back()->getName().starts_with("bf.clear");
}

std::optional<uint64_t> constantOperand(const llvm::Value *V, unsigned Opcode) {
  const auto *Binary = dyn_cast<llvm::BinaryOperator>(V);
  const auto *Num = Binary ? dyn_cast<llvm::ConstantInt>(Binary->getOperand(1)) : nullptr;
  if (!Num || Binary->getOpcode() != Opcode || Num->getBitWidth() > 64)
    return std::nullopt;
  return Num->getZExtValue();
}

/// The bits of a result that its only user looks at.
uint64_t demandedBits(const llvm::Instruction &Result) {
  const llvm::User *User = Result.hasOneUse() ? Result.user_back() : nullptr;
  if (!User || User->getOperand(0) != &Result)
    return ~0ULL;
  for (const unsigned Shift : {Instruction::LShr, Instruction::AShr})
    if (const auto By = constantOperand(User, Shift); By && *By < 64)
      return ~0ULL << *By;
  return constantOperand(User, Instruction::And).value_or(~0ULL);
}

uint64_t wholeBytes(uint64_t Bits) {
  uint64_t Bytes = 0;
  for (unsigned At = 0; At < 64; At += 8)
    if (uint8_t(Bits >> At))
      Bytes |= 0xffULL << At;
  return Bytes;
}

} // namespace

std::vector<SlotList> Lowering::operands(llvm::iterator_range<llvm::Use *> Uses) {
  std::vector<SlotList> All;
  for (const llvm::Use &Use : Uses)
    All.push_back(operand(Use.get()));
  return All;
}

SlotList Lowering::instruction(Instruction &Inst) {
  llvm::Type *Type = Inst.getType();
  const llvm::Value *Ptr = llvm::getLoadStorePointerOperand(&Inst);
  Indirect = Ptr && !isa<llvm::AllocaInst, llvm::GlobalVariable>(Ptr);
  if (auto *Read = dyn_cast<llvm::LoadInst>(&Inst))
    return load(scalar(Read->getPointerOperand()), Type,
                Type->isPointerTy()         ? Opcode::LoadPointer
                : aboutToSetBitField(*Read) ? Opcode::LoadToUpdate
                                            : Opcode::Load);
  if (auto *Write = dyn_cast<llvm::StoreInst>(&Inst)) {
    store(scalar(Write->getPointerOperand()), operand(Write->getValueOperand()));
    classifyPointee(*Write);
    noteOwner(*Write);
    return {};
  }
  if (auto *Fill = dyn_cast<llvm::MemIntrinsic>(&Inst)) {
    const SlotList Result = call(*Fill);
    const llvm::Value *Base = Fill->getRawDest()->stripInBoundsOffsets();
    noteEmptyOwners(*Base, IR.ownersAt(*Base));
    return Result;
  }
  if (auto *Each = dyn_cast<llvm::BinaryOperator>(&Inst))
    return binary(*Each);
  if (auto *Each = dyn_cast<llvm::ICmpInst>(&Inst))
    return compare(*Each);
  if (auto *Each = dyn_cast<llvm::CastInst>(&Inst))
    return resize(*Each);
  if (auto *Each = dyn_cast<llvm::SelectInst>(&Inst))
    return select(*Each);
  if (auto *Each = dyn_cast<llvm::CallBase>(&Inst))
    return call(*Each);
  if (auto *Each = dyn_cast<llvm::GetElementPtrInst>(&Inst); Each && Type->isPointerTy()) {
    SlotList Addr = address(*llvm::cast<llvm::GEPOperator>(Each));
    classifyParts(*Each, Addr[0].Reg);
    return Addr;
  }

  switch (Inst.getOpcode()) {
  case Instruction::FNeg:
  case Instruction::FCmp:
    return mix(Type, operands(Inst.operands()), true, mixerFor(Inst));
  case Instruction::Freeze:
    return operand(Inst.getOperand(0));
  case Instruction::Fence:
    return {};
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return rearrange(Inst);
  default:
    refuse(Inst.isAtomic() ? "an atomic update"
                           : std::string("the operation `") + Inst.getOpcodeName() + "`");
    return mix(Type, {}, false);
  }
}

/// Floating point that the processor lacks is done by the compiler's library, which branches.
Opcode Lowering::mixerFor(const Instruction &Inst) const {
  const auto IsLacking = [&](llvm::Type *Type) {
    const bool IsLong = Type->isIntOrIntVectorTy() && Type->getScalarSizeInBits() > PointerWidth;
    return wide(Type) || IsLong || (PointerWidth == 32 && Type->getScalarType()->is16bitFPTy());
  };
  bool Real = Inst.getType()->isFPOrFPVectorTy(), Wide = IsLacking(Inst.getType());
  for (const llvm::Value *Operand : Inst.operands()) {
    Real |= Operand->getType()->isFPOrFPVectorTy();
    Wide |= IsLacking(Operand->getType());
  }
  const bool Soft = Source.getFnAttribute("use-soft-float").getValueAsBool() ||
                    Source.getFnAttribute("target-features").getValueAsString().contains("-fp64");
  return Real && (Wide || Soft) ? Opcode::MixBranching : Opcode::Mix;
}

SlotList Lowering::mix(llvm::Type *Type, const std::vector<SlotList> &Inputs, bool LaneWise,
                       Opcode Code) {
  const size_t Lanes = IR.shape(Type).size();
  LaneWise &= Type->isVectorTy() && !wide(Type);
  auto Gather = [&](size_t Lane) {
    SlotList Sources;
    for (const SlotList &Input : Inputs)
      if (LaneWise && Input.size() == Lanes)
        Sources.push_back(Input[Lane]);
      else
        Sources.insert(Sources.end(), Input.begin(), Input.end());
    return list(Sources);
  };
  const int64_t Everything = LaneWise ? 0 : Gather(0);
  return eachLane(Type, [&](size_t Lane, unsigned Width) {
    return emit(Code, Width, 0, 0, LaneWise ? Gather(Lane) : Everything);
  });
}

SlotList Lowering::binary(llvm::BinaryOperator &Binary) {
  static const std::map<unsigned, Opcode> Codes{
      {Instruction::Add, Opcode::Add},   {Instruction::Sub, Opcode::Sub},
      {Instruction::Mul, Opcode::Mul},   {Instruction::UDiv, Opcode::UDiv},
      {Instruction::SDiv, Opcode::SDiv}, {Instruction::URem, Opcode::URem},
      {Instruction::SRem, Opcode::SRem}, {Instruction::Shl, Opcode::Shl},
      {Instruction::LShr, Opcode::LShr}, {Instruction::AShr, Opcode::AShr},
      {Instruction::And, Opcode::And},   {Instruction::Or, Opcode::Or},
      {Instruction::Xor, Opcode::Xor}};
  const std::vector<SlotList> In = operands(Binary.operands());
  const auto Code = Codes.find(Binary.getOpcode());
  if (Mode.ChecksBounds && Binary.getType()->isIntegerTy() && In[0].size() == 2) {
    if (Binary.isShift() && Binary.getType()->isIntegerTy(128))
      return shiftWide(Code->second, In[0], In[1]);
    if (Binary.isShift())
      checkWideShift(In[1], Binary.getType()->getIntegerBitWidth());
    if (Binary.getType()->isIntegerTy(128) &&
        (Code->second == Opcode::Add || Code->second == Opcode::Sub))
      return addWide(Code->second, In[0], In[1]);
    if (Binary.isIntDivRem()) {
      Tracking = true;
      emit(Opcode::UDiv, 64, number(0), emit(Opcode::Or, 64, In[1][0].Reg, In[1][1].Reg));
    }
  }
  if (Mode.ChecksBounds && Binary.getType()->isIntegerTy() && In[0].size() > 2 &&
      (Binary.isShift() || Binary.isIntDivRem()) && !isa<llvm::Constant>(Binary.getOperand(1)))
    refuse("a shift or a division of more than 128 bits by a variable");
  if (Code == Codes.end() || (wide(Binary.getType()) && !Binary.isBitwiseLogicOp())) {
    const bool Divides = Binary.isIntDivRem() || Binary.getOpcode() == Instruction::FDiv ||
                         Binary.getOpcode() == Instruction::FRem;
    return mix(Binary.getType(), In, true, Divides ? Opcode::MixDividing : mixerFor(Binary));
  }
  if (const auto By = constantOperand(&Binary, Binary.getOpcode());
      By && Binary.isLogicalShift() && *By % 8 && *By < In[0][0].Width)
    return {{shiftField(Binary, In[0][0], unsigned(*By)), In[0][0].Width, 0}};
  return eachLane(Binary.getType(), [&](size_t I, unsigned Width) {
    return emit(Code->second, Width, In[0][I].Reg, In[1][I].Reg);
  });
}

void Lowering::checkWideShift(const SlotList &Amount, unsigned Bits) {
  const bool Tracked = std::exchange(Tracking, true);
  const Register Fits = emit(Opcode::Equal, Amount[1].Width, Amount[1].Reg, number(0));
  emit(Opcode::CheckShift, 0, emit(Opcode::Blend, 64, Fits, Amount[0].Reg, 0, number(~0ULL)), 0,
       Bits);
  Tracking = Tracked;
}

SlotList Lowering::addWide(Opcode Code, const SlotList &A, const SlotList &B) {
  SlotList Out = A;
  Out[0].Reg = emit(Code, 64, A[0].Reg, B[0].Reg);
  const Register Carries = Code == Opcode::Add ? emit(Opcode::Less, 64, Out[0].Reg, A[0].Reg)
                                               : emit(Opcode::Less, 64, A[0].Reg, B[0].Reg);
  Out[1].Reg =
      emit(Code, 64, emit(Code, 64, A[1].Reg, B[1].Reg), emit(Opcode::Resize, 64, Carries, 0, 1));
  return Out;
}

/// 128 bits, as two halves.
SlotList Lowering::shiftWide(Opcode Code, const SlotList &V, const SlotList &Amount) {
  const auto Op = [&](Opcode Each, Register A, Register B) {
    return emit(Each, 64, A, B, Each >= Opcode::Shl && Each <= Opcode::AShr ? MayShiftAllOut : 0);
  };
  const auto Blend = [&](Register Test, Register Yes, Register No) {
    return emit(Opcode::Blend, 64, Test, Yes, 0, No);
  };
  checkWideShift(Amount, 128);
  const Register By = Op(Opcode::And, Amount[0].Reg, number(63));
  const Register Far = Op(Opcode::Less, number(63), Amount[0].Reg);
  const bool Left = Code == Opcode::Shl;
  const Register Leading = V[!Left].Reg, Moved = Op(Code, Leading, By);
  const Register Across =
      Op(Left ? Opcode::LShr : Opcode::Shl, Leading, Op(Opcode::Sub, number(64), By));
  const Register Fill = Code == Opcode::AShr ? Op(Code, Leading, number(63)) : number(0);
  SlotList Out = V;
  Out[!Left].Reg = Blend(Far, Fill, Moved);
  Out[Left].Reg = Blend(
      Far, Moved, Op(Opcode::Or, Op(Left ? Opcode::Shl : Opcode::LShr, V[Left].Reg, By), Across));
  return Out;
}

/// A shift by part of a byte mixes the labels of neighbouring bytes. Clearing the bytes that
/// cannot matter keeps a bit-field apart from those in the bytes beside it.
Register Lowering::shiftField(llvm::BinaryOperator &Shift, Slot V, unsigned By) {
  const uint64_t All = maskOf(V.Width);
  auto Keep = [&](Register Reg, uint64_t Bits) {
    Bits = wholeBytes(Bits & All) & All;
    return Bits == All ? Reg : emit(Opcode::And, V.Width, Reg, number(Bits));
  };
  const bool Left = Shift.getOpcode() == Instruction::Shl;
  const uint64_t Wanted = demandedBits(Shift) & All;
  const uint64_t Given = constantOperand(Shift.getOperand(0), Instruction::And).value_or(All);
  const Register Shifted = emit(Left ? Opcode::Shl : Opcode::LShr, V.Width,
                                Keep(V.Reg, Left ? Wanted >> By : Wanted << By), number(By));
  return Keep(Shifted, Left ? Given << By : Given >> By);
}

SlotList Lowering::compare(llvm::ICmpInst &Compare) {
  using Predicate = llvm::CmpInst::Predicate;
  static const std::map<Predicate, Opcode> Codes{
      {Predicate::ICMP_EQ, Opcode::Equal},       {Predicate::ICMP_NE, Opcode::NotEqual},
      {Predicate::ICMP_ULT, Opcode::Less},       {Predicate::ICMP_ULE, Opcode::LessOrEqual},
      {Predicate::ICMP_SLT, Opcode::SignedLess}, {Predicate::ICMP_SLE, Opcode::SignedLessOrEqual}};
  std::vector<SlotList> In = operands(Compare.operands());
  if (wide(Compare.getOperand(0)->getType()))
    return mix(Compare.getType(), In, false);
  Predicate Pred = Compare.getPredicate();
  if (!Codes.contains(Pred)) {
    Pred = Compare.getSwappedPredicate();
    std::swap(In[0], In[1]);
  }
  return eachLane(Compare.getType(), [&](size_t I, unsigned) {
    return emit(Codes.at(Pred), In[0][I].Width, In[0][I].Reg, In[1][I].Reg);
  });
}

SlotList Lowering::resize(llvm::CastInst &Cast) {
  const SlotList In = operand(Cast.getOperand(0));
  llvm::Type *Type = Cast.getType();
  if (isa<llvm::BitCastInst>(Cast))
    return regroup(In, Type);
  // GCC takes a bool's whole byte for its number, whatever was copied into it.
  if (isa<llvm::ZExtInst>(Cast) && Mode.ChecksBounds && !wide(Type)) {
    const bool Negated = constantOperand(Cast.getOperand(0), Instruction::Xor).has_value();
    const llvm::Value *Bit = Cast.getOperand(0);
    if (const llvm::Value *Byte =
            byteOfBool(Negated ? llvm::cast<llvm::User>(Bit)->getOperand(0) : Bit);
        Byte && (InBlock.contains(Byte) || Throughout.contains(Byte))) {
      const Register Whole = Negated ? emit(Opcode::Xor, 8, scalar(Byte), number(1)) : scalar(Byte);
      return eachLane(Type, [&](size_t, unsigned Width) {
        return Width == 8 ? Whole : emit(Opcode::Resize, Width, Whole, 0, 8);
      });
    }
  }
  const bool AnyWide = wide(Type) || wide(Cast.getSrcTy());
  const bool Signs = isa<llvm::SExtInst>(Cast);
  if (Type->isFPOrFPVectorTy() || Cast.getSrcTy()->isFPOrFPVectorTy() ||
      (AnyWide && (Signs || Type->isVectorTy())))
    return mix(Type, {In}, !AnyWide,
               mixerFor(Cast) == Opcode::Mix ? Opcode::MixBits : mixerFor(Cast));
  return eachLane(Type, [&](size_t I, unsigned Width) {
    if (I >= In.size())
      return number(0);
    if (Width == In[I].Width)
      return In[I].Reg;
    return emit(Signs ? Opcode::SignExtend : Opcode::Resize, Width, In[I].Reg, 0, In[I].Width);
  });
}

/// The same bits, cut into other lanes. The target is little-endian.
SlotList Lowering::regroup(const SlotList &From, llvm::Type *Type) {
  Tracking = false; // the pieces have other widths than the operations on them
  auto Piece = From.begin();
  unsigned Used = 0;
  return eachLane(Type, [&](size_t, unsigned Width) {
    Register Lane = 0;
    for (unsigned Filled = 0; Filled < Width;) {
      const unsigned Take = std::min(Width - Filled, Piece->Width - Used);
      Register Part = Piece->Reg;
      if (Used)
        Part = emit(Opcode::LShr, Piece->Width, Part, number(Used));
      if (Used + Take < Piece->Width)
        Part = emit(Opcode::Resize, Take, Part);
      Lane = Filled ? emit(Opcode::Or, Width, Lane, emit(Opcode::Shl, Width, Part, number(Filled)))
                    : Part;
      Filled += Take;
      Used += Take;
      if (Used == Piece->Width) {
        ++Piece;
        Used = 0;
      }
    }
    return Lane;
  });
}

SlotList Lowering::rearrange(Instruction &Inst) {
  llvm::Type *Type = Inst.getType(), *Whole = Inst.getOperand(0)->getType();
  std::vector<SlotList> In = operands(Inst.operands());
  if (Whole->isVectorTy() && wide(Whole))
    return mix(Type, In, false);

  if (auto *Shuffle = dyn_cast<llvm::ShuffleVectorInst>(&Inst))
    return eachLane(Type, [&](size_t I, unsigned Width) {
      const int From = Shuffle->getMaskValue(unsigned(I));
      return From < 0 ? emit(Opcode::Undefined, Width)
                      : In[From / In[0].size()][From % In[0].size()].Reg;
    });

  size_t First = 0; // the slot at which the element starts
  llvm::Type *Halves = nullptr;
  const bool Inserts = isa<llvm::InsertElementInst, llvm::InsertValueInst>(Inst);
  if (Whole->isVectorTy()) {
    const auto *Fixed = dyn_cast<llvm::ConstantInt>(Inst.getOperand(Inserts ? 2 : 1));
    if (!Fixed || Fixed->getZExtValue() >= In[0].size()) {
      // A lane chosen at run time goes through memory, so the choice is an address.
      Variable Spill;
      Spill.Size = uint32_t(IR.layout().getTypeAllocSize(Whole));
      const Register Base = addLocal(Spill);
      store(Base, In[0]);
      const Register Lane = emit(Opcode::Index, PointerWidth, Base, In.back()[0].Reg,
                                 int64_t(bytesIn(In[0][0].Width)));
      if (Inserts)
        store(Lane, In[1]);
      return load(Inserts ? Base : Lane, Type);
    }
    First = Fixed->getZExtValue();
  } else {
    for (const unsigned Index : Inserts ? llvm::cast<llvm::InsertValueInst>(Inst).getIndices()
                                        : llvm::cast<llvm::ExtractValueInst>(Inst).getIndices()) {
      Halves = IR.halvesIn(Whole);
      for (unsigned Before = 0; Before < Index; Before++)
        First += IR.shape(Halves ? Halves : llvm::GetElementPtrInst::getTypeAtIndex(Whole, Before))
                     .size();
      Whole = llvm::GetElementPtrInst::getTypeAtIndex(Whole, Index);
    }
  }
  if (Halves && !Inserts)
    return regroup({In[0][First], In[0][First + 1]}, Type);
  if (Halves)
    In[1] = regroup(In[1], Halves);
  return eachLane(Type, [&](size_t I, unsigned) {
    if (!Inserts)
      return In[0][First + I].Reg;
    return I >= First && I - First < In[1].size() ? In[1][I - First].Reg : In[0][I].Reg;
  });
}

SlotList Lowering::select(llvm::SelectInst &Select) {
  const std::vector<SlotList> In = operands(Select.operands());
  const bool LaneWise = Select.getCondition()->getType()->isVectorTy();
  if (LaneWise && wide(Select.getType()))
    return mix(Select.getType(), In, false);
  const Opcode Code = LaneWise || !Mode.SelectIsBranch ? Opcode::Blend : Opcode::Select;
  return eachLane(Select.getType(), [&](size_t I, unsigned Width) {
    return emit(Code, Width, In[0][LaneWise ? I : 0].Reg, In[1][I].Reg, 0, In[2][I].Reg);
  });
}

Register Lowering::layoutOf(llvm::StructType *Record) {
  const auto [Entry, Added] = LayoutIndices.try_emplace(Record, Register(Fn.Layouts.size()));
  if (Added) {
    Fn.Layouts.push_back({int64_t(IR.layout().getTypeAllocSize(Record)), {}});
    addMembers(IR.layout(), Record, 0, Fn.Layouts.back());
  }
  return Entry->second;
}

SlotList Lowering::address(const llvm::GEPOperator &GEP) {
  Register At = scalar(GEP.getPointerOperand());
  auto SizeOf = [&](llvm::Type *Type) { return int64_t(IR.layout().getTypeAllocSize(Type)); };
  auto Narrow = [&](llvm::Type *Type) {
    if (Type && Type->isAggregateType() && !mayBeFlexible(Type))
      At = emit(Opcode::Narrow, PointerWidth, At, 0, SizeOf(Type));
  };
  auto Advance = [&](int64_t Bytes) {
    if (Bytes)
      At = emit(Opcode::Offset, PointerWidth, At, 0, Bytes);
  };
  llvm::Type *Outer = nullptr;
  for (auto Step = llvm::gep_type_begin(GEP); Step != llvm::gep_type_end(GEP); ++Step) {
    const auto *Fixed = dyn_cast<llvm::ConstantInt>(Step.getOperand());
    if (llvm::StructType *Record = Step.getStructTypeOrNull()) {
      const uint64_t Field = Fixed->getZExtValue();
      const auto Offset = int64_t(IR.layout().getStructLayout(Record)->getElementOffset(Field));
      llvm::Type *Type = Step.getIndexedType();
      // Clang makes up unnamed struct types to hold initialisers and to pass arguments.
      const bool Declared = !Record->isLiteral();
      if (Mode.ChecksBounds && Declared && !isa<llvm::AllocaInst>(GEP.getPointerOperand()))
        At = emit(Opcode::Member, PointerWidth, At, 0, Offset, layoutOf(Record));
      else
        Advance(Offset);
      Outer = Type;
      if (!Declared)
        continue;
      // A pointer to a first member may be cast back to its struct, unless that member is an array.
      const bool Last =
          Field + 1 == Record->getNumElements() && !(SizeOf(Type) && hasFixedSize(GEP));
      if (!Mode.ChecksBounds || (Type->isArrayTy() && Last) ||
          (Type->isStructTy() && Offset && Last))
        Narrow(Type);
      else if (Type->isArrayTy() || (!Last && isOnlyBytes(GEP)) ||
               (Offset && (Type->isStructTy() || !isa<Instruction>(GEP) || addressEscapes(GEP))))
        At = emit(Opcode::Narrow, PointerWidth, At, 0, SizeOf(Type));
    } else if (Fixed) {
      Advance(Fixed->getSExtValue() * SizeOf(Step.getIndexedType()));
    } else {
      Narrow(Outer);
      Slot Index = operand(Step.getOperand()).at(0);
      if (Index.Width < PointerWidth)
        Index.Reg = emit(Opcode::SignExtend, PointerWidth, Index.Reg, 0, Index.Width);
      At = emit(Opcode::Index, PointerWidth, At, Index.Reg, SizeOf(Step.getIndexedType()));
      Block->Ops.back().Range = Ranges[Step.getOperand()];
    }
    Outer = Step.getIndexedType();
  }
  return {{At, PointerWidth, 0}};
}

} // namespace engine
