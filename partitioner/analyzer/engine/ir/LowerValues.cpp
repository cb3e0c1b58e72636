#include "ir/Lowering.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

namespace engine {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

namespace {

bool wide(llvm::Type *type) { return type->getScalarSizeInBits() > 64; }

bool aboutToSetBitField(const llvm::LoadInst &load) {
  return load.hasOneUse() && load.user_back()->getName().starts_with("bf.clear");
}

std::optional<uint64_t> constantOperand(const llvm::Value *value, unsigned opcode) {
  const auto *binary = dyn_cast<llvm::BinaryOperator>(value);
  const auto *number = binary ? dyn_cast<llvm::ConstantInt>(binary->getOperand(1)) : nullptr;
  if (!number || binary->getOpcode() != opcode || number->getBitWidth() > 64)
    return std::nullopt;
  return number->getZExtValue();
}

// The bits of a result that its only user looks at.
uint64_t demandedBits(const llvm::Instruction &result) {
  const llvm::User *user = result.hasOneUse() ? result.user_back() : nullptr;
  if (!user || user->getOperand(0) != &result)
    return ~0ULL;
  for (const unsigned shift : {Instruction::LShr, Instruction::AShr})
    if (const auto by = constantOperand(user, shift); by && *by < 64)
      return ~0ULL << *by;
  return constantOperand(user, Instruction::And).value_or(~0ULL);
}

uint64_t wholeBytes(uint64_t bits) {
  uint64_t bytes = 0;
  for (unsigned at = 0; at < 64; at += 8)
    if (uint8_t(bits >> at))
      bytes |= 0xffULL << at;
  return bytes;
}

} // namespace

std::vector<Slots> Lowering::operands(llvm::iterator_range<llvm::Use *> uses) {
  std::vector<Slots> all;
  for (const llvm::Use &use : uses)
    all.push_back(operand(use.get()));
  return all;
}

Slots Lowering::instruction(Instruction &instruction) {
  llvm::Type *type = instruction.getType();
  if (auto *read = dyn_cast<llvm::LoadInst>(&instruction))
    return load(scalar(read->getPointerOperand()), type,
                type->isPointerTy()         ? Code::LoadPointer
                : aboutToSetBitField(*read) ? Code::LoadToUpdate
                                            : Code::Load);
  if (auto *write = dyn_cast<llvm::StoreInst>(&instruction)) {
    store(scalar(write->getPointerOperand()), operand(write->getValueOperand()));
    return {};
  }
  if (auto *each = dyn_cast<llvm::BinaryOperator>(&instruction))
    return binary(*each);
  if (auto *each = dyn_cast<llvm::ICmpInst>(&instruction))
    return compare(*each);
  if (auto *each = dyn_cast<llvm::CastInst>(&instruction))
    return resize(*each);
  if (auto *each = dyn_cast<llvm::SelectInst>(&instruction))
    return select(*each);
  if (auto *each = dyn_cast<llvm::CallBase>(&instruction))
    return call(*each);
  if (auto *each = dyn_cast<llvm::GEPOperator>(&instruction); each && type->isPointerTy())
    return address(*each);

  switch (instruction.getOpcode()) {
  case Instruction::FNeg:
  case Instruction::FCmp:
    return mix(type, operands(instruction.operands()), true);
  case Instruction::Freeze:
    return operand(instruction.getOperand(0));
  case Instruction::Fence:
    return {};
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return rearrange(instruction);
  default:
    refuse(instruction.isAtomic()
               ? "an atomic update"
               : std::string("the operation `") + instruction.getOpcodeName() + "`");
    return mix(type, {}, false);
  }
}

Slots Lowering::mix(llvm::Type *type, const std::vector<Slots> &inputs, bool laneWise, Code code) {
  const size_t lanes = ir.shape(type).size();
  laneWise &= type->isVectorTy() && !wide(type);
  auto gather = [&](size_t lane) {
    Slots sources;
    for (const Slots &input : inputs)
      if (laneWise && input.size() == lanes)
        sources.push_back(input[lane]);
      else
        sources.insert(sources.end(), input.begin(), input.end());
    return list(sources);
  };
  const int64_t everything = laneWise ? 0 : gather(0);
  return eachLane(type, [&](size_t lane, unsigned width) {
    return emit(code, width, 0, 0, laneWise ? gather(lane) : everything);
  });
}

Slots Lowering::binary(llvm::BinaryOperator &binary) {
  static const std::map<unsigned, Code> codes{
      {Instruction::Add, Code::Add},   {Instruction::Sub, Code::Sub},
      {Instruction::Mul, Code::Mul},   {Instruction::UDiv, Code::UDiv},
      {Instruction::SDiv, Code::SDiv}, {Instruction::URem, Code::URem},
      {Instruction::SRem, Code::SRem}, {Instruction::Shl, Code::Shl},
      {Instruction::LShr, Code::LShr}, {Instruction::AShr, Code::AShr},
      {Instruction::And, Code::And},   {Instruction::Or, Code::Or},
      {Instruction::Xor, Code::Xor}};
  const std::vector<Slots> in = operands(binary.operands());
  const auto code = codes.find(binary.getOpcode());
  if (code == codes.end() || (wide(binary.getType()) && !binary.isBitwiseLogicOp())) {
    const bool divides = binary.isIntDivRem() || binary.getOpcode() == Instruction::FDiv ||
                         binary.getOpcode() == Instruction::FRem;
    return mix(binary.getType(), in, true, divides ? Code::MixDividing : Code::Mix);
  }
  if (const auto by = constantOperand(&binary, binary.getOpcode());
      by && binary.isLogicalShift() && *by % 8 && *by < in[0][0].width)
    return {{shiftField(binary, in[0][0], unsigned(*by)), in[0][0].width, 0}};
  return eachLane(binary.getType(), [&](size_t i, unsigned width) {
    return emit(code->second, width, in[0][i].reg, in[1][i].reg);
  });
}

// A shift by part of a byte mixes the labels of neighbouring bytes. Clearing the bytes that
// cannot matter keeps a bit-field apart from those in the bytes beside it.
Register Lowering::shiftField(llvm::BinaryOperator &shift, Slot value, unsigned by) {
  const uint64_t all = maskOf(value.width);
  auto keep = [&](Register reg, uint64_t bits) {
    bits = wholeBytes(bits & all) & all;
    return bits == all ? reg : emit(Code::And, value.width, reg, number(bits));
  };
  const bool left = shift.getOpcode() == Instruction::Shl;
  const uint64_t wanted = demandedBits(shift) & all;
  const uint64_t given = constantOperand(shift.getOperand(0), Instruction::And).value_or(all);
  const Register shifted = emit(left ? Code::Shl : Code::LShr, value.width,
                                keep(value.reg, left ? wanted >> by : wanted << by), number(by));
  return keep(shifted, left ? given << by : given >> by);
}

Slots Lowering::compare(llvm::ICmpInst &compare) {
  using Predicate = llvm::CmpInst::Predicate;
  static const std::map<Predicate, Code> codes{
      {Predicate::ICMP_EQ, Code::Equal},       {Predicate::ICMP_NE, Code::NotEqual},
      {Predicate::ICMP_ULT, Code::Less},       {Predicate::ICMP_ULE, Code::LessOrEqual},
      {Predicate::ICMP_SLT, Code::SignedLess}, {Predicate::ICMP_SLE, Code::SignedLessOrEqual}};
  std::vector<Slots> in = operands(compare.operands());
  if (wide(compare.getOperand(0)->getType()))
    return mix(compare.getType(), in, false);
  Predicate predicate = compare.getPredicate();
  if (!codes.contains(predicate)) {
    predicate = compare.getSwappedPredicate();
    std::swap(in[0], in[1]);
  }
  return eachLane(compare.getType(), [&](size_t i, unsigned) {
    return emit(codes.at(predicate), in[0][i].width, in[0][i].reg, in[1][i].reg);
  });
}

Slots Lowering::resize(llvm::CastInst &cast) {
  const Slots in = operand(cast.getOperand(0));
  llvm::Type *type = cast.getType();
  if (isa<llvm::BitCastInst>(cast))
    return regroup(in, type);
  const bool anyWide = wide(type) || wide(cast.getSrcTy());
  const bool signs = isa<llvm::SExtInst>(cast);
  if (type->isFPOrFPVectorTy() || cast.getSrcTy()->isFPOrFPVectorTy() ||
      (anyWide && (signs || type->isVectorTy())))
    return mix(type, {in}, !anyWide);
  return eachLane(type, [&](size_t i, unsigned width) {
    if (i >= in.size())
      return number(0);
    if (width == in[i].width)
      return in[i].reg;
    return emit(signs ? Code::SignExtend : Code::Resize, width, in[i].reg, 0, in[i].width);
  });
}

// The same bits, cut into other lanes. The target is little-endian.
Slots Lowering::regroup(const Slots &from, llvm::Type *type) {
  auto piece = from.begin();
  unsigned used = 0;
  return eachLane(type, [&](size_t, unsigned width) {
    Register lane = 0;
    for (unsigned filled = 0; filled < width;) {
      const unsigned take = std::min(width - filled, piece->width - used);
      Register part = piece->reg;
      if (used)
        part = emit(Code::LShr, piece->width, part, number(used));
      if (used + take < piece->width)
        part = emit(Code::Resize, take, part);
      lane =
          filled ? emit(Code::Or, width, lane, emit(Code::Shl, width, part, number(filled))) : part;
      filled += take;
      used += take;
      if (used == piece->width) {
        ++piece;
        used = 0;
      }
    }
    return lane;
  });
}

Slots Lowering::rearrange(Instruction &instruction) {
  llvm::Type *type = instruction.getType(), *whole = instruction.getOperand(0)->getType();
  const std::vector<Slots> in = operands(instruction.operands());
  if (whole->isVectorTy() && wide(whole))
    return mix(type, in, false);

  if (auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction))
    return eachLane(type, [&](size_t i, unsigned width) {
      const int from = shuffle->getMaskValue(unsigned(i));
      return from < 0 ? emit(Code::Undefined, width)
                      : in[from / in[0].size()][from % in[0].size()].reg;
    });

  size_t first = 0; // the slot at which the element starts
  const bool inserts = isa<llvm::InsertElementInst, llvm::InsertValueInst>(instruction);
  if (whole->isVectorTy()) {
    const auto *fixed = dyn_cast<llvm::ConstantInt>(instruction.getOperand(inserts ? 2 : 1));
    if (!fixed || fixed->getZExtValue() >= in[0].size()) {
      // A lane chosen at run time goes through memory, so the choice is an address.
      Variable spill;
      spill.size = uint32_t(ir.layout().getTypeAllocSize(whole));
      const Register base = addLocal(spill);
      store(base, in[0]);
      const Register lane =
          emit(Code::Index, pointerWidth, base, in.back()[0].reg, int64_t(bytesIn(in[0][0].width)));
      if (inserts)
        store(lane, in[1]);
      return load(inserts ? base : lane, type);
    }
    first = fixed->getZExtValue();
  } else {
    for (const unsigned index :
         inserts ? llvm::cast<llvm::InsertValueInst>(instruction).getIndices()
                 : llvm::cast<llvm::ExtractValueInst>(instruction).getIndices()) {
      for (unsigned before = 0; before < index; before++)
        first += ir.shape(llvm::GetElementPtrInst::getTypeAtIndex(whole, before)).size();
      whole = llvm::GetElementPtrInst::getTypeAtIndex(whole, index);
    }
  }
  return eachLane(type, [&](size_t i, unsigned) {
    if (!inserts)
      return in[0][first + i].reg;
    return i >= first && i - first < in[1].size() ? in[1][i - first].reg : in[0][i].reg;
  });
}

Slots Lowering::select(llvm::SelectInst &select) {
  const std::vector<Slots> in = operands(select.operands());
  const bool laneWise = select.getCondition()->getType()->isVectorTy();
  if (laneWise && wide(select.getType()))
    return mix(select.getType(), in, false);
  const Code code = laneWise || !semantics.selectIsBranch ? Code::Blend : Code::Select;
  return eachLane(select.getType(), [&](size_t i, unsigned width) {
    return emit(code, width, in[0][laneWise ? i : 0].reg, in[1][i].reg, 0, in[2][i].reg);
  });
}

Slots Lowering::address(const llvm::GEPOperator &gep) {
  Register at = scalar(gep.getPointerOperand());
  auto sizeOf = [&](llvm::Type *type) { return int64_t(ir.layout().getTypeAllocSize(type)); };
  // An array of one element or none may be a flexible member.
  auto narrow = [&](llvm::Type *type) {
    if (type && (type->isStructTy() || (type->isArrayTy() && type->getArrayNumElements() > 1)))
      at = emit(Code::Narrow, pointerWidth, at, 0, sizeOf(type));
  };
  auto advance = [&](int64_t bytes) {
    if (bytes)
      at = emit(Code::Offset, pointerWidth, at, 0, bytes);
  };
  llvm::Type *outer = nullptr;
  for (auto step = llvm::gep_type_begin(gep); step != llvm::gep_type_end(gep); ++step) {
    const auto *fixed = dyn_cast<llvm::ConstantInt>(step.getOperand());
    if (llvm::StructType *record = step.getStructTypeOrNull()) {
      advance(
          int64_t(ir.layout().getStructLayout(record)->getElementOffset(fixed->getZExtValue())));
      // Clang makes up unnamed struct types to hold initialisers and to pass arguments.
      if (!record->isLiteral())
        narrow(step.getIndexedType());
    } else if (fixed) {
      advance(fixed->getSExtValue() * sizeOf(step.getIndexedType()));
    } else {
      narrow(outer);
      Slot index = operand(step.getOperand()).at(0);
      if (index.width < pointerWidth)
        index.reg = emit(Code::SignExtend, pointerWidth, index.reg, 0, index.width);
      at = emit(Code::Index, pointerWidth, at, index.reg, sizeOf(step.getIndexedType()));
      block->ops.back().range = ranges[step.getOperand()];
    }
    outer = step.getIndexedType();
  }
  return {{at, pointerWidth, 0}};
}

} // namespace engine
