// Translates one function of LLVM IR into the interpreter's form.
#pragma once

#include "ir/Module.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace engine {

class Lowering {
public:
  Lowering(Program::Ir &ir, llvm::Function &source, Function &function)
      : ir(ir), source(source), function(function), semantics(ir.request.semantics),
        pointerWidth(ir.domain.pointerWidth) {}

  void run();

private:
  // Lowering.cpp: registers, variables and control flow
  Register fresh();
  Register constant(const Value &value);
  Register number(uint64_t bits) { return constant(Value::of(bits)); }
  Register emit(Code code, unsigned width, Register a = 0, Register b = 0, int64_t constant = 0,
                Register c = 0);
  int64_t list(const Slots &slots);
  void refuse(const std::string &what);
  Slots operand(const llvm::Value *value);
  Register scalar(const llvm::Value *value) { return operand(value).at(0).reg; }
  Slots load(Register address, llvm::Type *type, Code code = Code::Load);
  void store(Register address, const Slots &slots);
  Register addLocal(Variable variable);
  Register carrier(llvm::DenseMap<const llvm::Value *, Register> &carriers,
                   const llvm::Value *value);
  void allocate(llvm::AllocaInst &alloca);
  void declare(llvm::DbgDeclareInst &declare);
  void classify(Register address, std::vector<SecretRange> ranges);
  void locate(const llvm::Instruction &instruction);
  void lowerBlock(llvm::BasicBlock &basic);
  void terminate(llvm::Instruction &terminator);

  // LowerValues.cpp: instructions that compute
  Slots instruction(llvm::Instruction &instruction);
  Slots binary(llvm::BinaryOperator &binary);
  Register shiftField(llvm::BinaryOperator &shift, Slot value, unsigned by);
  Slots compare(llvm::ICmpInst &compare);
  Slots resize(llvm::CastInst &cast);
  Slots regroup(const Slots &from, llvm::Type *type);
  Slots rearrange(llvm::Instruction &instruction);
  Slots select(llvm::SelectInst &select);
  Slots address(const llvm::GEPOperator &gep);
  Slots mix(llvm::Type *type, const std::vector<Slots> &inputs, bool laneWise,
            Code code = Code::Mix);
  std::vector<Slots> operands(llvm::iterator_range<llvm::Use *> uses);
  template <typename Lane> Slots eachLane(llvm::Type *type, Lane lane) {
    Slots slots = ir.shape(type);
    for (size_t i = 0; i < slots.size(); i++)
      slots[i].reg = lane(i, slots[i].width);
    return slots;
  }

  // LowerCalls.cpp: calls, intrinsics and inline assembly
  Slots call(llvm::CallBase &call);
  Slots plainCall(llvm::CallBase &call, Register callee);
  Slots assembly(llvm::CallBase &call);
  Slots intrinsic(llvm::IntrinsicInst &call);
  std::optional<Slots> integerIntrinsic(llvm::IntrinsicInst &call);
  std::optional<Slots> neonTransfer(llvm::IntrinsicInst &call, llvm::StringRef name);
  Slots neonLookup(llvm::IntrinsicInst &call, bool keepsOld);

  Program::Ir &ir;
  llvm::Function &source;
  Function &function;
  const Semantics &semantics;
  unsigned pointerWidth;
  const std::vector<StatementRange> *statements = nullptr;
  llvm::DenseMap<const llvm::BasicBlock *, BlockId> blockIds;
  // Values of the entry block and constants hold throughout; the others only within a block.
  llvm::DenseMap<const llvm::Value *, Slots> throughout, inBlock;
  llvm::DenseMap<const llvm::Value *, Register> carried, incoming;
  llvm::DenseMap<const llvm::Value *, size_t> localIndices;
  std::map<uint64_t, Register> numbers;
  std::map<const llvm::Value *, IndexRange> ranges;
  Block *block = nullptr;
  SiteId site = 0;
  std::optional<int> statement;
};

} // namespace engine
