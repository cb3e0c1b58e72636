// Translates one function of LLVM IR into the interpreter's form.
#pragma once

#include "ir/Module.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace engine {

class Lowering {
public:
  Lowering(Program::Ir &IR, llvm::Function &Source, Function &Fn)
      : IR(IR), Source(Source), Fn(Fn), Mode(IR.Req.Mode), PointerWidth(IR.Dom.PointerWidth) {}

  void run();

private:
  // Lowering.cpp: registers, variables and control flow
  Register fresh();
  Register constant(const Value &V);
  Register number(uint64_t Bits) { return constant(Value::of(Bits)); }
  Register emit(Opcode Code, unsigned Width, Register A = 0, Register B = 0, int64_t Constant = 0,
                Register C = 0);
  int64_t list(const SlotList &Slots);
  void refuse(const std::string &What);
  void require(Register Condition, const std::string &Otherwise);
  SlotList operand(const llvm::Value *V);
  Register scalar(const llvm::Value *V) { return operand(V).at(0).Reg; }
  SlotList load(Register Addr, llvm::Type *Type, Opcode Code = Opcode::Load);
  void store(Register Addr, const SlotList &Slots);
  Register addLocal(Variable Var);
  Register carrier(llvm::DenseMap<const llvm::Value *, Register> &Carriers, const llvm::Value *V);
  void allocate(llvm::AllocaInst &Alloca);
  void declare(llvm::DbgDeclareInst &Declare);
  void classify(Register Addr, std::vector<SecretRange> Ranges, Opcode Code = Opcode::Classify,
                uint64_t Stride = 0);
  void classifyPointee(const llvm::StoreInst &Store);
  void noteEmptyOwners(const llvm::Value &Base, const Program::Ir::OwnerList &Owners);
  void noteOwner(const llvm::StoreInst &Store);
  void classifyParts(const llvm::GetElementPtrInst &GEP, Register Addr);
  void typePointee(Register Addr, const PointerLayout *Layout);
  void locate(const llvm::Instruction &Inst);
  void lowerBlock(llvm::BasicBlock &Basic);
  void terminate(llvm::Instruction &Terminator);

  // Scopes.cpp
  void findScopeEnds();
  /// Makes the operands that point into a local whose life has ended dangle.
  void endOperands(const llvm::Instruction &Inst);

  // LowerValues.cpp: instructions that compute
  SlotList instruction(llvm::Instruction &Inst);
  SlotList binary(llvm::BinaryOperator &Binary);
  void checkWideShift(const SlotList &Amount, unsigned Bits);
  SlotList addWide(Opcode Code, const SlotList &A, const SlotList &B);
  SlotList shiftWide(Opcode Code, const SlotList &V, const SlotList &Amount);
  Register shiftField(llvm::BinaryOperator &Shift, Slot V, unsigned By);
  SlotList compare(llvm::ICmpInst &Compare);
  SlotList resize(llvm::CastInst &Cast);
  Opcode mixerFor(const llvm::Instruction &Inst) const;
  SlotList regroup(const SlotList &From, llvm::Type *Type);
  SlotList rearrange(llvm::Instruction &Inst);
  SlotList select(llvm::SelectInst &Select);
  Register layoutOf(llvm::StructType *Record);
  SlotList address(const llvm::GEPOperator &GEP);
  SlotList mix(llvm::Type *Type, const std::vector<SlotList> &Inputs, bool LaneWise,
               Opcode Code = Opcode::Mix);
  std::vector<SlotList> operands(llvm::iterator_range<llvm::Use *> Uses);
  template <typename Maker> SlotList eachLane(llvm::Type *Type, Maker Lane) {
    SlotList Slots = IR.shape(Type);
    for (size_t I = 0; I < Slots.size(); I++)
      Slots[I].Reg = Lane(I, Slots[I].Width);
    return Slots;
  }

  // LowerCalls.cpp: calls, intrinsics and inline assembly
  SlotList call(llvm::CallBase &Call);
  SlotList plainCall(llvm::CallBase &Call, Register Callee);
  SlotList assembly(llvm::CallBase &Call);
  SlotList intrinsic(llvm::IntrinsicInst &Call);
  std::optional<SlotList> integerIntrinsic(llvm::IntrinsicInst &Call);
  std::optional<SlotList> checkedArithmetic(llvm::WithOverflowInst &Call);

  // LowerNeon.cpp
  /// Whether a lane of the result depends on that lane of the operands alone.
  static bool neonLaneWise(llvm::StringRef Name);
  static bool neonMovesBits(llvm::StringRef Name);
  /// Nothing for an operation that is not spelt out.
  std::optional<SlotList> neon(llvm::IntrinsicInst &Call, llvm::StringRef Name);
  SlotList neonSums(llvm::IntrinsicInst &Call);
  SlotList neonRuns(llvm::IntrinsicInst &Call, bool EndToEnd);
  SlotList neonByLane(llvm::IntrinsicInst &Call);
  std::optional<SlotList> neonTransfer(llvm::IntrinsicInst &Call, llvm::StringRef Name,
                                       bool AddressFirst);
  SlotList neonLookup(llvm::IntrinsicInst &Call, bool KeepsOld);

  Program::Ir &IR;
  llvm::Function &Source;
  Function &Fn;
  const Semantics &Mode;
  unsigned PointerWidth;
  const std::vector<StatementRange> *Statements = nullptr;
  llvm::DenseMap<const llvm::BasicBlock *, BlockId> BlockIds;
  /// Values of the entry block and constants hold throughout; the others only within a block.
  llvm::DenseMap<const llvm::Value *, SlotList> Throughout, InBlock;
  llvm::DenseMap<const llvm::Value *, Register> Carried, Incoming;
  llvm::DenseMap<const llvm::Value *, size_t> LocalIndices;
  std::map<uint64_t, Register> Numbers;
  std::map<const llvm::Value *, IndexRange> Ranges;
  llvm::DenseMap<const llvm::Instruction *, std::vector<const llvm::Value *>> ScopeEnds;
  llvm::DenseMap<const llvm::Value *, const llvm::DILocalScope *> Scopes; // of locals in blocks
  llvm::DenseMap<const llvm::Value *, SlotList> Replaced;                 // for one instruction
  llvm::DenseMap<const llvm::Type *, Register> LayoutIndices;
  bool Tracking = false; // whether what is emitted now is relevant
  bool Indirect = false;
  CodeBlock *Block = nullptr;
  SiteId Site = 0;
  std::optional<int> Statement;
};

} // namespace engine
