// What the translation of all functions shares: the module, its debug information and its types.
#pragma once

#include "ir/Program.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace engine {

/// The name of the call that keeps a variable of the source in memory.
constexpr const char *KeepInMemory = "__split_keep";
/// The name of the call whose argument tells whether a `return` has given the result.
constexpr const char *HasReturned = "__split_returned";
/// Calls that give the address of the variable arguments, a public bit that may be either, and what
/// a register held before.
constexpr const char *FurtherArguments = "__split_further", *AnyBit = "__split_any_bit",
                     *UnsetWord = "__split_unset";
/// The call with which the front end marks the target of an assignment that has padding.
constexpr const char *Padded = "__split_padded";
/// The metadata that says why a statement of assembly is still there.
constexpr const char *NotDecoded = "split.not_decoded";
/// The attribute of the functions in partitioner/libc.
constexpr const char *OfLibrary = "split-library";

struct Program::Ir {
  Program &Prog;
  const Request &Req;
  Memory &Mem;
  Domain &Dom;
  llvm::LLVMContext Context{};
  std::unique_ptr<llvm::Module> Module{};
  llvm::DenseMap<const llvm::GlobalValue *, ObjectId> Objects{};
  llvm::DenseMap<ObjectId, llvm::Type *> Types{}; // of globals
  std::map<std::tuple<std::string, unsigned, unsigned, std::string>, SiteId> SiteIds{};
  std::map<std::pair<const Function *, SiteId>, Function *> AtSites{};
  llvm::DenseSet<const llvm::Value *> Relevant{};
  llvm::StringMap<const llvm::DIType *> NamedTypes{};
  std::map<const llvm::DIType *, PointerLayout> PointerLayouts{};

  const llvm::DataLayout &layout() const { return Module->getDataLayout(); }

  /// 32-bit Arm passes a struct with a 64-bit member as an array of i64, of which one half may be a
  /// pointer. A Value holds a pointer only by itself, so the elements of such arrays are kept as
  /// two halves. This gives the type of the two, or null for any other aggregate.
  llvm::Type *halvesIn(llvm::Type *Aggregate) const;
  /// The scalars of a type, without registers.
  SlotList shape(llvm::Type *Type) const;
  /// Appends the value of each scalar, or nothing where it is undefined.
  void evaluate(const llvm::Constant *Constant, std::vector<std::optional<Value>> &Into);

  SiteId site(const std::string &File, unsigned Line, unsigned Column,
              const llvm::DISubprogram *Fn);
  SiteId site(const llvm::DILocation *Location);
  SiteId site(const llvm::DIVariable *Var);
  /// The bytes of a variable that SPLIT_SECRET covers, by its own annotation or by its fields'.
  std::vector<SecretRange> secretsOf(const llvm::DIVariable *Var, uint64_t Size);

  /// The same of a struct that has no declaration: one that a variable points to, or a literal.
  std::vector<SecretRange> secretsBehind(const llvm::DIVariable *Var);
  std::vector<SecretRange> secretsOf(llvm::Type *Type);
  /// The source's type for a struct, found by its name.
  const llvm::DIType *declared(llvm::Type *Type);

  /// The pointers in objects of a type, or null if there are none or no external can write them.
  const PointerLayout *pointersIn(const llvm::DIType *Type);
  /// The same of what the variable or member that a pointer is stored in is declared to point to.
  const PointerLayout *pointersBehind(const llvm::StoreInst &Store);

  /// The index of the request's owner that a member of a struct belongs to.
  std::optional<size_t> ownerOf(llvm::Type *Record, uint64_t Offset);
  /// The owners within an object, each with its offset and its index in the request.
  using OwnerList = std::vector<std::pair<int64_t, size_t>>;
  void addOwners(const llvm::DIType *Type, int64_t Begin, int64_t Size, OwnerList &Into);
  /// Those of a variable, or of what one is declared to point to.
  OwnerList ownersAt(const llvm::Value &Pointer);
  /// Those that a parameter points to, at the store that gives it its value.
  OwnerList ownersBehind(const llvm::StoreInst &Store);

  void linkLibrary();
  void prepare();
  void decodeAssembly(llvm::Function &Fn);
  void expandVariadic(llvm::Function &Fn);
  /// What a function's named arguments take of the general registers and the stack.
  unsigned namedBytes(const llvm::Function &Fn) const;
  void addGlobals();
  Value inMember(const Value &Ptr);
  void initialise(Object &Obj, const llvm::Constant *Constant, uint64_t Offset);
};

std::string pathOf(const llvm::DIFile *File);
/// Looks through typedefs and qualifiers.
const llvm::DIType *underlying(const llvm::DIType *Type);
const llvm::DIVariable *variableAt(const llvm::Value &Address);
bool isPadding(const llvm::DIType *Type, uint64_t Offset);
std::optional<Interval> rowIn(const llvm::DIType *Type, int64_t Offset);
/// For each parameter of the source, the rows of what it points to.
std::vector<RowFinder> rowsBehind(const llvm::Function &Source);
void placeCleanups(llvm::DbgDeclareInst &Declare);
void lowerFunction(Program::Ir &IR, llvm::Function &Source, Function &Fn);

} // namespace engine
