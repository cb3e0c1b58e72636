#include "ir/Lowering.h"
#include "ir/IndexRanges.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

namespace {

// Lists a struct's members that are in no array or union. False if it has no array to index.
bool findScalars(const llvm::DataLayout &layout, llvm::Type *type, uint32_t offset,
                 std::vector<Range> &scalars) {
  auto *record = dyn_cast<llvm::StructType>(type);
  if (!record) {
    if (type->isIntOrPtrTy())
      scalars.push_back({offset, offset + uint32_t(layout.getTypeStoreSize(type))});
    return type->isArrayTy();
  }
  if (!record->hasName() || !record->getName().starts_with("struct."))
    return false;
  bool hasArray = false;
  for (unsigned i = 0; i < record->getNumElements(); i++) {
    const auto at = uint32_t(layout.getStructLayout(record)->getElementOffset(i));
    hasArray |= findScalars(layout, record->getElementType(i), offset + at, scalars);
  }
  return hasArray;
}

} // namespace

void lowerFunction(Program::Ir &ir, llvm::Function &source, Function &function) {
  Lowering(ir, source, function).run();
}

void Lowering::run() {
  number(0);
  ranges = indexRanges(source);
  if (auto found = ir.request.statements.find(function.name); found != ir.request.statements.end())
    statements = &found->second;
  function.hasStatements = statements;
  function.returnsInMemory = source.hasStructRetAttr();
  function.result = ir.shape(source.getReturnType());
  for (llvm::Argument &argument : source.args()) {
    throughout[&argument] = eachLane(argument.getType(), [&](size_t, unsigned) { return fresh(); });
    function.parameters.push_back(
        {throughout[&argument], argument.getType()->isPointerTy(), argument.hasByValAttr()});
  }
  for (llvm::BasicBlock &basic : source) {
    const BlockId id = blockIds.size();
    blockIds[&basic] = id;
  }
  function.blocks.resize(blockIds.size());
  for (llvm::BasicBlock &basic : source)
    lowerBlock(basic);
  orderBlocks(function);
  for (Block &each : function.blocks) {
    const bool inLoop = each.loop != NoBlock;
    // Outside loops a local is declared once, and it starts out unwritten anyway.
    std::erase_if(each.ops, [&](const Op &op) { return op.code == Code::Forget && !inLoop; });
    for (const Op &op : each.ops)
      if (op.code == Code::Call) {
        function.calls[op.constant].inLoop = inLoop;
        function.wrapper |= !inLoop && function.calls[op.constant].hasBody;
      }
  }
}

Register Lowering::fresh() {
  function.registers.emplace_back();
  return Register(function.registers.size() - 1);
}

Register Lowering::constant(const Value &value) {
  if (value.known() && numbers.contains(value.bits))
    return numbers[value.bits];
  const Register reg = fresh();
  function.registers[reg] = value;
  if (value.known())
    numbers[value.bits] = reg;
  return reg;
}

Register Lowering::emit(Code code, unsigned width, Register a, Register b, int64_t constant,
                        Register c) {
  const Register out = width && code != Code::Store ? fresh() : 0;
  block->ops.push_back({code, uint8_t(width), out, a, b, c, constant, site});
  return out;
}

int64_t Lowering::list(const Slots &slots) {
  auto &registers = function.lists.emplace_back();
  for (const Slot &slot : slots)
    registers.push_back(slot.reg);
  return int64_t(function.lists.size() - 1);
}

void Lowering::refuse(const std::string &what) {
  function.messages.push_back(what);
  emit(Code::Unsupported, 0, 0, 0, int64_t(function.messages.size() - 1));
}

Slots Lowering::operand(const llvm::Value *value) {
  for (const auto *known : {&throughout, &inBlock})
    if (auto found = known->find(value); found != known->end())
      return found->second;
  const auto *fixed = dyn_cast<llvm::Constant>(value);
  if (!fixed)
    return inBlock[value] = load(carrier(carried, value), value->getType());
  // Going through the members keeps their bounds.
  if (const auto *gep = dyn_cast<llvm::GEPOperator>(value))
    return address(*gep);
  std::vector<std::optional<Value>> values;
  ir.evaluate(fixed, values);
  return inBlock[value] = eachLane(value->getType(), [&](size_t i, unsigned width) {
           const std::optional<Value> &lane = values.at(i);
           return lane ? constant(*lane) : emit(Code::Undefined, width);
         });
}

Slots Lowering::load(Register address, llvm::Type *type, Code code) {
  Slots slots = ir.shape(type);
  for (Slot &slot : slots)
    slot.reg = emit(code, slot.width, address, 0, slot.offset);
  return slots;
}

void Lowering::store(Register address, const Slots &slots) {
  for (const Slot &slot : slots)
    emit(Code::Store, slot.width, address, slot.reg, slot.offset);
}

Register Lowering::addLocal(Variable variable) {
  function.locals.push_back({std::move(variable), fresh()});
  return function.locals.back().address;
}

Register Lowering::carrier(llvm::DenseMap<const llvm::Value *, Register> &carriers,
                           const llvm::Value *value) {
  if (!carriers.contains(value)) {
    Variable variable;
    variable.carried = true;
    for (const Slot &slot : ir.shape(value->getType()))
      variable.size = slot.offset + bytesIn(slot.width);
    carriers[value] = addLocal(variable);
  }
  return carriers[value];
}

void Lowering::allocate(llvm::AllocaInst &alloca) {
  const uint64_t elementSize = ir.layout().getTypeAllocSize(alloca.getAllocatedType());
  Variable variable;
  variable.site = function.site;
  if (alloca.isStaticAlloca())
    variable.size = uint32_t(std::min<uint64_t>(
        alloca.getAllocationSize(ir.layout()).value_or(llvm::TypeSize::getZero()), INT32_MAX));
  if (!semantics.hasMemberBounds && !alloca.isArrayAllocation() &&
      !findScalars(ir.layout(), alloca.getAllocatedType(), 0, variable.scalars))
    variable.scalars.clear();
  std::vector<SecretRange> secrets;
  for (llvm::DbgDeclareInst *declare : llvm::findDbgDeclares(&alloca)) {
    variable.storage = Variable::Storage::Local;
    variable.name = declare->getVariable()->getName();
    variable.site = ir.site(declare->getDebugLoc().get());
    secrets = ir.secretsOf(declare->getVariable(),
                           alloca.isStaticAlloca() ? variable.size : Memory::LargestObject);
  }
  const size_t index = localIndices[&alloca] = function.locals.size();
  const Register address = addLocal(variable);
  function.locals.back().fixedSize = alloca.isStaticAlloca();
  throughout[&alloca] = {{address, pointerWidth, 0}};
  if (!alloca.isStaticAlloca())
    emit(Code::Allocate, 0, scalar(alloca.getArraySize()), number(elementSize), int64_t(index));
  classify(address, std::move(secrets));
}

void Lowering::declare(llvm::DbgDeclareInst &declare) {
  const llvm::DILocalVariable *variable = declare.getVariable();
  const llvm::Value *address = declare.getAddress();
  if (!address || !semantics.followsSource)
    return;
  // A large struct is passed, or returned, in the caller's memory.
  if (isa<llvm::Argument>(address))
    classify(scalar(address), ir.secretsOf(variable, variable->getSizeInBits().value_or(0) / 8));
  else if (localIndices.contains(address) && !variable->isParameter())
    emit(Code::Forget, 0, 0, 0, int64_t(localIndices[address]));
}

void Lowering::classify(Register address, std::vector<SecretRange> ranges) {
  if (ranges.empty())
    return;
  function.secrets.push_back(std::move(ranges));
  emit(Code::Classify, 0, address, 0, int64_t(function.secrets.size() - 1));
}

void Lowering::locate(const llvm::Instruction &instruction) {
  const llvm::DILocation *location = instruction.getDebugLoc().get();
  if (!location || !location->getLine() || isa<llvm::PHINode>(instruction))
    return;
  if (!isa<llvm::DbgInfoIntrinsic>(instruction))
    site = ir.site(location);
  else if (llvm::cast<llvm::DbgInfoIntrinsic>(instruction).getIntrinsicID() !=
           llvm::Intrinsic::dbg_declare)
    return;
  if (!statements)
    return;
  while (location->getInlinedAt())
    location = location->getInlinedAt();
  const std::pair at{location->getLine(), location->getColumn()};
  const std::string file = pathOf(location->getFile());
  // They come in pre-order, so the last that holds the location is the innermost.
  int index = -1;
  for (const StatementRange &range : *statements)
    if (std::pair{range.begin.line, range.begin.column} <= at &&
        at <= std::pair{range.end.line, range.end.column} && range.begin.file == file)
      index = range.index;
  if (index != statement)
    emit(Code::Statement, 0, 0, 0, index);
  statement = index;
}

void Lowering::lowerBlock(llvm::BasicBlock &basic) {
  block = &function.blocks[blockIds[&basic]];
  block->epilogue = basic.getName() == "return";
  inBlock.clear();
  statement.reset();
  for (llvm::Instruction &each : basic) {
    locate(each);
    if (each.isTerminator()) {
      terminate(each);
    } else if (auto *alloca = dyn_cast<llvm::AllocaInst>(&each)) {
      allocate(*alloca);
    } else {
      const Slots slots = isa<llvm::PHINode>(each) ? load(carrier(incoming, &each), each.getType())
                                                   : instruction(each);
      (basic.isEntryBlock() ? throughout : inBlock)[&each] = slots;
      if (!basic.isEntryBlock() && each.isUsedOutsideOfBlock(&basic))
        store(carrier(carried, &each), slots);
    }
  }
}

void Lowering::terminate(llvm::Instruction &terminator) {
  llvm::BasicBlock *from = terminator.getParent();
  for (llvm::BasicBlock *to : llvm::successors(from))
    for (llvm::PHINode &phi : to->phis())
      store(carrier(incoming, &phi), operand(phi.getIncomingValueForBlock(from)));

  block->site = site;
  auto *choice = dyn_cast<llvm::SwitchInst>(&terminator);
  if (auto *branch = dyn_cast<llvm::BranchInst>(&terminator)) {
    block->end = branch->isConditional() ? Block::End::Branch : Block::End::Jump;
    block->otherwise = blockIds[branch->getSuccessor(0)];
    if (branch->isConditional()) {
      block->condition = scalar(branch->getCondition());
      block->cases.emplace_back(0, blockIds[branch->getSuccessor(1)]);
      // Clang places the branch of `a && b` or of a loop away from the test that decides it.
      const auto *test = dyn_cast<llvm::CmpInst>(branch->getCondition());
      if (test && test->getDebugLoc() && test->getDebugLoc().getLine() && semantics.followsSource)
        block->site = ir.site(test->getDebugLoc().get());
    }
  } else if (choice && operand(choice->getCondition()).size() == 1) {
    block->end = Block::End::Branch;
    block->condition = scalar(choice->getCondition());
    block->otherwise = blockIds[choice->getDefaultDest()];
    for (const auto &each : choice->cases())
      block->cases.emplace_back(each.getCaseValue()->getZExtValue(),
                                blockIds[each.getCaseSuccessor()]);
  } else if (auto *exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
    block->end = Block::End::Return;
    if (exit->getReturnValue())
      function.result = operand(exit->getReturnValue());
  } else if (!isa<llvm::UnreachableInst>(terminator)) {
    refuse(choice ? "a switch on more than 64 bits" : "a computed goto or `asm goto`");
  }
}

} // namespace engine
