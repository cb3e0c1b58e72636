// The registers and the memory of one statement of inline assembly, as values of the IR.
#pragma once

#include "ir/AssemblyText.h"

#include "llvm/IR/IRBuilder.h"

#include <map>

namespace engine {

/// The compiler may drop the earlier stores to an output in memory that is no input as well.
void forgetMemoryOutputs(llvm::CallInst &Call);

/// It also checks that the statement's constraints tell the compiler all that the text does, since
/// the compiler may otherwise keep a secret where the text looks. It throws Undecodable.
class AssemblyState {
public:
  explicit AssemblyState(llvm::CallInst &Call);

  unsigned widthOf(const AsmOperand &Op) const { return Op.Width ? Op.Width : Word; }
  /// A pointer stays one.
  llvm::Value *read(const AsmOperand &Op, unsigned Width);
  llvm::Value *integer(const AsmOperand &Op, unsigned Width);
  void write(const AsmOperand &Op, llvm::Value *V);
  bool holdsPointer(const AsmOperand &Op);
  /// Where `Size` bytes are read or written. It moves the base if the operand says so.
  llvm::Value *address(const AsmOperand &Op, uint64_t Size, bool Stores);
  /// From the last address, or further on.
  llvm::Value *load(llvm::Type *Type, llvm::Value *At);
  llvm::Value *add(llvm::Value *Left, llvm::Value *Right);
  /// Gives the outputs to the statement's users, and erases it.
  void finish();

  llvm::IRBuilder<> Build;
  const unsigned Word;
  bool MayChangeFlags = false;

private:
  struct Place {
    llvm::Value *Held = nullptr;    // in a register; null until it is set
    llvm::Value *Address = nullptr; // of the C object, if the statement is given that
    llvm::Type *Type = nullptr;
    bool IsOutput = false, IsEarly = false, IsMemory = false, IsNumber = false;
    bool Written = false;
    unsigned SameAs = 0; // an input in an output's register
  };

  Place &placeOf(const AsmOperand &Op);
  llvm::Value *asItMayBe(const Place &Input);
  llvm::Value *either(llvm::Value *One, llvm::Value *Other);
  llvm::Value *resized(llvm::Value *V, unsigned Width);
  llvm::Value *unset(unsigned Width);
  bool isDeclared(const llvm::Value *Base, int64_t Offset, uint64_t Size, bool Stores) const;

  llvm::CallInst &Call;
  std::vector<Place> Given;
  std::map<unsigned, Place> Clobbered;
  bool MayTouchMemory = false, MayBeStale = false;
};

} // namespace engine
