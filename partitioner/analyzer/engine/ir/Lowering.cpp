#include "ir/Lowering.h"
#include "ir/IndexRanges.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"

namespace engine {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// Lists a struct's members that are in no array or union. False if it has no array to index.
bool findScalars(const llvm::DataLayout &Layout, llvm::Type *Type, uint32_t Offset,
                 std::vector<ByteRange> &Scalars) {
  auto *Record = dyn_cast<llvm::StructType>(Type);
  if (!Record) {
    if (Type->isIntOrPtrTy())
      Scalars.push_back({Offset, Offset + uint32_t(Layout.getTypeStoreSize(Type))});
    return Type->isArrayTy();
  }
  if (!Record->hasName() || !Record->getName().starts_with("struct."))
    return false;
  bool HasArray = false;
  for (unsigned I = 0; I < Record->getNumElements(); I++) {
    const auto At = uint32_t(Layout.getStructLayout(Record)->getElementOffset(I));
    HasArray |= findScalars(Layout, Record->getElementType(I), Offset + At, Scalars);
  }
  return HasArray;
}

/// The default of a switch over cleanups, which Clang makes up.
bool endsCleanups(const llvm::BasicBlock &Block) {
  return Block.getName() == "unreachable" && Block.size() == 1 &&
         llvm::all_of(llvm::predecessors(&Block), [&](const llvm::BasicBlock *From) {
           const auto *Choice = dyn_cast<llvm::SwitchInst>(From->getTerminator());
           return Choice && Choice->getDefaultDest() == &Block;
         });
}

} // namespace

void lowerFunction(Program::Ir &IR, llvm::Function &Source, Function &Fn) {
  Lowering(IR, Source, Fn).run();
}

void Lowering::run() {
  number(0);
  Site = Fn.InLibrary ? Fn.Site : 0;
  if (Mode.ChecksBounds)
    findScopeEnds();
  else
    Ranges = indexRanges(Source);
  if (auto Found = IR.Req.Statements.find(Fn.Name); Found != IR.Req.Statements.end())
    Statements = &Found->second;
  Fn.HasStatements = Statements;
  Fn.ReturnsInMemory = Source.hasStructRetAttr();
  Fn.RowsBehind = rowsBehind(Source);
  Fn.Result = IR.shape(Source.getReturnType());
  for (llvm::Argument &Argument : Source.args()) {
    Throughout[&Argument] = eachLane(Argument.getType(), [&](size_t, unsigned) { return fresh(); });
    Fn.Parameters.push_back(
        {Throughout[&Argument], Argument.getType()->isPointerTy(), Argument.hasByValAttr()});
  }
  if (Source.isVarArg()) {
    addLocal({.Name = FurtherName, .Site = Fn.Site});
    Fn.Further = &Fn.Locals.back();
    Fn.Further->FixedSize = false;
    Fn.FurtherStart = PointerWidth == 32 ? IR.namedBytes(Source) % 8 : 0;
  }
  for (llvm::BasicBlock &Basic : Source) {
    const BlockId Id = BlockIds.size();
    BlockIds[&Basic] = Id;
  }
  Fn.Blocks.resize(BlockIds.size());
  for (llvm::BasicBlock &Basic : Source)
    lowerBlock(Basic);
  orderBlocks(Fn);
  for (CodeBlock &Each : Fn.Blocks) {
    const bool InLoop = Each.Loop != NoBlock;
    // Outside loops a local is declared once, and it starts out unwritten anyway.
    std::erase_if(Each.Ops,
                  [&](const Operation &Op) { return Op.Code == Opcode::Forget && !InLoop; });
    for (const Operation &Op : Each.Ops)
      if (Op.Code == Opcode::Call) {
        Fn.Calls[Op.Constant].InLoop = InLoop;
        Fn.Wrapper |= !InLoop && Fn.Calls[Op.Constant].HasBody;
      }
  }
}

Register Lowering::fresh() {
  Fn.Registers.emplace_back();
  return Register(Fn.Registers.size() - 1);
}

Register Lowering::constant(const Value &V) {
  if (V.known() && Numbers.contains(V.Bits))
    return Numbers[V.Bits];
  const Register Reg = fresh();
  Fn.Registers[Reg] = V;
  if (V.known())
    Numbers[V.Bits] = Reg;
  return Reg;
}

Register Lowering::emit(Opcode Code, unsigned Width, Register A, Register B, int64_t Constant,
                        Register C) {
  const Register Out = Width && Code != Opcode::Store ? fresh() : 0;
  Block->Ops.push_back(
      {Code, uint8_t(Width), Out, A, B, C, Constant, Site, {}, Tracking, Indirect});
  return Out;
}

int64_t Lowering::list(const SlotList &Slots) {
  auto &Registers = Fn.Lists.emplace_back();
  for (const Slot &S : Slots)
    Registers.push_back(S.Reg);
  return int64_t(Fn.Lists.size() - 1);
}

void Lowering::refuse(const std::string &What) {
  Fn.Messages.push_back(What);
  emit(Opcode::Unsupported, 0, 0, 0, int64_t(Fn.Messages.size() - 1));
}

void Lowering::require(Register Condition, const std::string &Otherwise) {
  Fn.Messages.push_back(Otherwise);
  emit(Opcode::Require, 0, Condition, 0, int64_t(Fn.Messages.size() - 1));
}

SlotList Lowering::operand(const llvm::Value *V) {
  for (const auto *Known : {&Replaced, &Throughout, &InBlock})
    if (auto Found = Known->find(V); Found != Known->end())
      return Found->second;
  const auto *Fixed = dyn_cast<llvm::Constant>(V);
  if (!Fixed)
    return InBlock[V] = load(carrier(Carried, V), V->getType());
  // Going through the members keeps their bounds.
  if (const auto *GEP = dyn_cast<llvm::GEPOperator>(V))
    return address(*GEP);
  std::vector<std::optional<Value>> Values;
  IR.evaluate(Fixed, Values);
  return InBlock[V] = eachLane(V->getType(), [&](size_t I, unsigned Width) {
           const std::optional<Value> &Lane = Values.at(I);
           return Lane ? constant(*Lane) : emit(Opcode::Undefined, Width);
         });
}

SlotList Lowering::load(Register Addr, llvm::Type *Type, Opcode Code) {
  SlotList Slots = IR.shape(Type);
  for (Slot &S : Slots)
    S.Reg = emit(Code, S.Width, Addr, 0, S.Offset);
  return Slots;
}

void Lowering::store(Register Addr, const SlotList &Slots) {
  for (const Slot &S : Slots)
    emit(Opcode::Store, S.Width, Addr, S.Reg, S.Offset);
}

Register Lowering::addLocal(Variable Var) {
  Fn.Locals.push_back({std::move(Var), fresh()});
  return Fn.Locals.back().Addr;
}

Register Lowering::carrier(llvm::DenseMap<const llvm::Value *, Register> &Carriers,
                           const llvm::Value *V) {
  if (!Carriers.contains(V)) {
    Variable Var;
    Var.Carried = true;
    for (const Slot &S : IR.shape(V->getType()))
      Var.Size = S.Offset + bytesIn(S.Width);
    Carriers[V] = addLocal(Var);
  }
  return Carriers[V];
}

void Lowering::allocate(llvm::AllocaInst &Alloca) {
  const uint64_t ElementSize = IR.layout().getTypeAllocSize(Alloca.getAllocatedType());
  Variable Var;
  Var.Site = Fn.Site;
  if (Alloca.isStaticAlloca())
    Var.Size = uint32_t(std::min<uint64_t>(
        Alloca.getAllocationSize(IR.layout()).value_or(llvm::TypeSize::getZero()), INT32_MAX));
  if (!Mode.HasMemberBounds && !Alloca.isArrayAllocation() &&
      !findScalars(IR.layout(), Alloca.getAllocatedType(), 0, Var.Scalars))
    Var.Scalars.clear();
  std::vector<SecretRange> Secrets;
  for (llvm::DbgDeclareInst *Declare : llvm::findDbgDeclares(&Alloca)) {
    Var.Kind = Variable::Storage::Local;
    Var.Name = Declare->getVariable()->getName();
    Var.IsPadding = std::bind_front(isPadding, Declare->getVariable()->getType());
    Var.RowAt = std::bind_front(rowIn, Declare->getVariable()->getType());
    if (const PointerLayout *Layout = IR.pointersIn(Declare->getVariable()->getType()))
      Var.Typed = {{0, Memory::LargestObject, Layout}};
    Var.Site = IR.site(Declare->getDebugLoc().get());
    Secrets = IR.secretsOf(Declare->getVariable(),
                           Alloca.isStaticAlloca() ? Var.Size : Memory::LargestObject);
  }
  if (Alloca.getName().starts_with(".compoundliteral")) {
    Secrets = IR.secretsOf(Alloca.getAllocatedType());
    llvm::Type *Element = Alloca.getAllocatedType();
    while (Element->isArrayTy())
      Element = Element->getArrayElementType();
    if (const PointerLayout *Layout = IR.pointersIn(IR.declared(Element)))
      Var.Typed = {{0, Memory::LargestObject, Layout}};
  }
  if (Mode.FollowsSource && Alloca.isArrayAllocation() && Var.Name.empty())
    refuse("`alloca`");
  const size_t Index = LocalIndices[&Alloca] = Fn.Locals.size();
  const Register Addr = addLocal(Var);
  Fn.Locals.back().FixedSize = Alloca.isStaticAlloca();
  Fn.Locals.back().Slack = 2 * std::max<int64_t>(16, int64_t(Alloca.getAlign().value()));
  Throughout[&Alloca] = {{Addr, PointerWidth, 0}};
  if (!Alloca.isStaticAlloca())
    emit(Opcode::Allocate, 0, scalar(Alloca.getArraySize()), number(ElementSize), int64_t(Index));
  classify(Addr, std::move(Secrets));
}

void Lowering::declare(llvm::DbgDeclareInst &Declare) {
  const llvm::DILocalVariable *Var = Declare.getVariable();
  const llvm::Value *Addr = Declare.getAddress();
  if (!Addr || !Mode.FollowsSource)
    return;
  if (LocalIndices.contains(Addr) && !Var->isParameter()) {
    emit(Opcode::Forget, 0, 0, 0, int64_t(LocalIndices[Addr]));
    Fn.Locals[LocalIndices[Addr]].DeclaredIn = BlockIds[Declare.getParent()];
  }
}

/// What a variable is made to point to has the secret fields and the pointers of its type, even on
/// the heap.
void Lowering::classifyPointee(const llvm::StoreInst &Store) {
  if (!Mode.FollowsSource || !Store.getValueOperand()->getType()->isPointerTy())
    return;
  if (const llvm::DIVariable *Var = variableAt(*Store.getPointerOperand()))
    classify(scalar(Store.getValueOperand()), IR.secretsBehind(Var), Opcode::ClassifyPointee);
  typePointee(scalar(Store.getValueOperand()), IR.pointersBehind(Store));
}

/// So has an element of an array, and a struct whose member is taken through a cast.
void Lowering::classifyParts(const llvm::GetElementPtrInst &GEP, Register Addr) {
  llvm::Type *Part = GEP.getResultElementType();
  if (!Mode.FollowsSource || isa<llvm::AllocaInst>(GEP.getPointerOperand()))
    return;
  if (GEP.getNumIndices() == 1 && GEP.getName().starts_with("arrayidx")) {
    classify(Addr, IR.secretsOf(Part), Opcode::ClassifyPointee, IR.layout().getTypeAllocSize(Part));
    typePointee(Addr, IR.pointersIn(IR.declared(Part)));
  }
  const auto IsStore = [](const llvm::User *User) { return isa<llvm::StoreInst>(User); };
  if (Part->isPointerTy() && GEP.getSourceElementType()->isStructTy() &&
      (addressEscapes(GEP) || llvm::any_of(GEP.users(), IsStore)))
    typePointee(scalar(GEP.getPointerOperand()),
                IR.pointersIn(IR.declared(GEP.getSourceElementType())));
}

/// An owner may be zeroed as a whole: by the glue, by an initialiser or by `memset`.
void Lowering::noteEmptyOwners(const llvm::Value &Base, const Program::Ir::OwnerList &Owners) {
  for (const auto &[Offset, Kind] : Mode.ChecksBounds ? Owners : Program::Ir::OwnerList{})
    emit(Opcode::AdoptEmpty, 0, scalar(&Base), number(uint64_t(Offset)), int64_t(Kind));
}

void Lowering::noteOwner(const llvm::StoreInst &Store) {
  noteEmptyOwners(*Store.getValueOperand(), IR.ownersBehind(Store));
  const auto *Member = llvm::dyn_cast<llvm::GetElementPtrInst>(Store.getPointerOperand());
  llvm::APInt Offset(PointerWidth, 0);
  if (!Mode.ChecksBounds || !Member || !Member->accumulateConstantOffset(IR.layout(), Offset))
    return;
  if (const auto Kind = IR.ownerOf(Member->getSourceElementType(), Offset.getZExtValue())) {
    Fn.SetsOwner |= Store.getValueOperand()->getType()->isPointerTy();
    emit(Opcode::Adopt, 0, scalar(Member->getPointerOperand()), 0, int64_t(*Kind));
  }
}

void Lowering::typePointee(Register Addr, const PointerLayout *Layout) {
  if (!Layout)
    return;
  Fn.Pointees.push_back(Layout);
  emit(Opcode::TypePointee, 0, Addr, 0, int64_t(Fn.Pointees.size() - 1));
}

void Lowering::classify(Register Addr, std::vector<SecretRange> Ranges, Opcode Code,
                        uint64_t Stride) {
  if (Ranges.empty())
    return;
  Fn.Secrets.push_back(std::move(Ranges));
  emit(Code, 0, Addr, number(Stride), int64_t(Fn.Secrets.size() - 1));
}

void Lowering::locate(const llvm::Instruction &Inst) {
  const llvm::DILocation *Location = Inst.getDebugLoc().get();
  if (!Location || !Location->getLine() || isa<llvm::PHINode>(Inst))
    return;
  if (!isa<llvm::DbgInfoIntrinsic>(Inst))
    Site = IR.site(Location);
  else if (llvm::cast<llvm::DbgInfoIntrinsic>(Inst).getIntrinsicID() !=
           llvm::Intrinsic::dbg_declare)
    return;
  if (!Statements)
    return;
  while (Location->getInlinedAt())
    Location = Location->getInlinedAt();
  const std::pair At{Location->getLine(), Location->getColumn()};
  const std::string File = pathOf(Location->getFile());
  // They come in pre-order, so the last that holds the location is the innermost.
  int Index = -1;
  for (const StatementRange &Range : *Statements)
    if (std::pair{Range.Begin.Line, Range.Begin.Column} <= At &&
        At <= std::pair{Range.End.Line, Range.End.Column} && Range.Begin.File == File)
      Index = Range.Index;
  if (Index != Statement)
    emit(Opcode::Statement, 0, 0, 0, Index);
  Statement = Index;
}

void Lowering::lowerBlock(llvm::BasicBlock &Basic) {
  Block = &Fn.Blocks[BlockIds[&Basic]];
  Block->Epilogue = Basic.getName() == "return";
  InBlock.clear();
  Statement.reset();
  for (llvm::Instruction &Each : Basic) {
    locate(Each);
    Tracking = IR.Prog.TracksAll || IR.Relevant.contains(&Each);
    for (const llvm::Value *Local : ScopeEnds.lookup(&Each))
      if (LocalIndices.contains(Local))
        emit(Opcode::Expire, 0, 0, 0, int64_t(LocalIndices[Local]));
    endOperands(Each);
    if (Each.isTerminator()) {
      terminate(Each);
    } else if (auto *Alloca = dyn_cast<llvm::AllocaInst>(&Each)) {
      allocate(*Alloca);
    } else {
      const SlotList Slots = isa<llvm::PHINode>(Each)
                                 ? load(carrier(Incoming, &Each), Each.getType())
                                 : instruction(Each);
      (Basic.isEntryBlock() ? Throughout : InBlock)[&Each] = Slots;
      if (!Basic.isEntryBlock() && Each.isUsedOutsideOfBlock(&Basic))
        store(carrier(Carried, &Each), Slots);
    }
  }
}

void Lowering::terminate(llvm::Instruction &Terminator) {
  llvm::BasicBlock *From = Terminator.getParent();
  for (llvm::BasicBlock *To : llvm::successors(From))
    for (llvm::PHINode &Phi : To->phis()) {
      Tracking = IR.Prog.TracksAll || IR.Relevant.contains(&Phi);
      store(carrier(Incoming, &Phi), operand(Phi.getIncomingValueForBlock(From)));
    }
  Tracking = Mode.ChecksBounds;

  Block->Site = Site;
  auto *Choice = dyn_cast<llvm::SwitchInst>(&Terminator);
  if (auto *Branch = dyn_cast<llvm::BranchInst>(&Terminator)) {
    Block->End =
        Branch->isConditional() ? CodeBlock::Terminator::Branch : CodeBlock::Terminator::Jump;
    Block->Otherwise = BlockIds[Branch->getSuccessor(0)];
    if (Branch->isConditional()) {
      Block->Condition = scalar(Branch->getCondition());
      Block->Cases.emplace_back(0, BlockIds[Branch->getSuccessor(1)]);
      // Clang places the branch of `a && b` or of a loop away from the test that decides it.
      const auto *Test = dyn_cast<llvm::CmpInst>(Branch->getCondition());
      if (Test && Test->getDebugLoc() && Test->getDebugLoc().getLine() && Mode.FollowsSource)
        Block->Site = IR.site(Test->getDebugLoc().get());
    }
  } else if (Choice && operand(Choice->getCondition()).size() == 1) {
    Block->End = CodeBlock::Terminator::Branch;
    Block->Condition = scalar(Choice->getCondition());
    Block->ConditionWidth = Choice->getCondition()->getType()->getIntegerBitWidth();
    Block->Otherwise = BlockIds[Choice->getDefaultDest()];
    for (const auto &Each : Choice->cases())
      Block->Cases.emplace_back(Each.getCaseValue()->getZExtValue(),
                                BlockIds[Each.getCaseSuccessor()]);
  } else if (auto *Exit = dyn_cast<llvm::ReturnInst>(&Terminator)) {
    Block->End = CodeBlock::Terminator::Return;
    if (Exit->getReturnValue())
      Fn.Result = operand(Exit->getReturnValue());
  } else if (!isa<llvm::UnreachableInst>(Terminator)) {
    refuse(Choice ? "a switch on more than 64 bits" : "a computed goto or `asm goto`");
  } else if (Mode.ChecksBounds && !endsCleanups(*From)) {
    const auto *Last =
        llvm::dyn_cast_or_null<llvm::CallBase>(Terminator.getPrevNonDebugInstruction());
    if (Last && Last->doesNotReturn())
      emit(Opcode::Stop, 0);
    else
      require(number(0), "this may be reached, although it is marked as unreachable");
  }
}

} // namespace engine
