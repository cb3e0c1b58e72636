// NEON intrinsics. AArch64's have the names of its instructions, and Armv7's begin with `v`.
#include "ir/Lowering.h"

#include "llvm/Support/Regex.h"

namespace engine {

bool Lowering::neonLaneWise(llvm::StringRef Name) {
  static const llvm::Regex Pattern(
      "^(sqr?dmul[hl]l?|sqrdml[as]h|[sup]mull?|[su]q(add|sub|neg|abs)|[su]r?h(add|sub)|[su]abd|abs|"
      "[su]m(in|ax)|r?(add|sub)hn|cls|(us|su)qadd|ur(ecp|sqrt)e|(eor3|bcax)[su]|vr(ecp|sqrt)e|"
      "v(qr?dmul[hl]|qrdml[as]h|mull[sup]|mulp|q?abs|qneg|(r?hadd|hsub|abd|min|max)[su]|"
      "r(add|sub)hn|cls))$");
  return Pattern.match(Name) || neonMovesBits(Name);
}

bool Lowering::neonMovesBits(llvm::StringRef Name) {
  static const llvm::Regex Pattern(
      "^([su]q?r?shl|sqshlu|xar|rax1|[su]?q?r?shru?n|[su]qxtu?n|vs[lr]i|"
      "vq?r?shiftn?s?u?|vshiftins|vqmovns?u?)$");
  return Pattern.match(Name);
}

std::optional<SlotList> Lowering::neon(llvm::IntrinsicInst &Call, llvm::StringRef Name) {
  const bool Armv7 = Name.consume_front("v");
  if (std::optional<SlotList> Slots = neonTransfer(Call, Name, Armv7))
    return Slots;
  if (Name.starts_with("tbl") || Name.starts_with("tbx"))
    return neonLookup(Call, Name.starts_with("tbx"));
  if (!Call.getType()->isIntOrIntVectorTy())
    return std::nullopt;
  if (Name == "uaddv" || Name == "padd")
    return neonSums(Call);
  static const llvm::Regex Pairs("^(addp|[su]m(in|ax)p|pm(in|ax)[su])$"),
      Runs("^([su]addlp|pad(dl|al)[su]|(s|u|us)dot)$");
  if (Pairs.match(Name) || Runs.match(Name))
    return neonRuns(Call, Pairs.match(Name));
  if (Call.getCalledFunction()->getName().contains(".lane") && Name.ends_with("dmulh"))
    return neonByLane(Call);
  if (Name != "bsl")
    return std::nullopt;
  const std::vector<SlotList> In = operands(Call.args());
  return eachLane(Call.getType(), [&](size_t Lane, unsigned Width) {
    const Register Mask = In[0][Lane].Reg;
    const Register Others = emit(Opcode::Xor, Width, Mask, number(maskOf(Width)));
    return emit(Opcode::Or, Width, emit(Opcode::And, Width, Mask, In[1][Lane].Reg),
                emit(Opcode::And, Width, Others, In[2][Lane].Reg));
  });
}

/// Each lane of the result is the sum of an equal run of the operands' lanes.
SlotList Lowering::neonSums(llvm::IntrinsicInst &Call) {
  SlotList Lanes;
  for (const SlotList &Each : operands(Call.args()))
    Lanes.insert(Lanes.end(), Each.begin(), Each.end());
  const size_t Run = Lanes.size() / IR.shape(Call.getType()).size();
  const unsigned Narrow = Lanes[0].Width;
  return eachLane(Call.getType(), [&](size_t Lane, unsigned Width) {
    Register Sum = Lanes[Lane * Run].Reg;
    for (size_t I = 1; I < Run; I++)
      Sum = emit(Opcode::Add, Narrow, Sum, Lanes[Lane * Run + I].Reg);
    return Width == Narrow ? Sum : emit(Opcode::Resize, Width, Sum, 0, Narrow);
  });
}

/// Each lane of the result is made of an equal run of each operand's lanes, or of theirs end to
/// end.
SlotList Lowering::neonRuns(llvm::IntrinsicInst &Call, bool EndToEnd) {
  std::vector<SlotList> In = operands(Call.args());
  if (EndToEnd) {
    llvm::append_range(In[0], In[1]);
    In.pop_back();
  }
  const size_t Lanes = IR.shape(Call.getType()).size();
  return eachLane(Call.getType(), [&](size_t Lane, unsigned Width) {
    SlotList Sources;
    for (const llvm::ArrayRef<Slot> Each : In)
      llvm::append_range(Sources, Each.slice(Lane * Each.size() / Lanes, Each.size() / Lanes));
    return emit(Opcode::Mix, Width, 0, 0, list(Sources));
  });
}

/// A product of each lane with one lane of another vector.
SlotList Lowering::neonByLane(llvm::IntrinsicInst &Call) {
  const std::vector<SlotList> In = operands(Call.args());
  const uint64_t Only = llvm::cast<llvm::ConstantInt>(Call.getArgOperand(2))->getZExtValue();
  return mix(Call.getType(), {In[0], {In[1].at(Only)}}, true);
}

/// ld1 to ld4 and st1 to st4, with their consecutive, replicating and single-lane forms.
std::optional<SlotList> Lowering::neonTransfer(llvm::IntrinsicInst &Call, llvm::StringRef Name,
                                               bool AddressFirst) {
  static const llvm::Regex Pattern("^(ld|st)(1x)?([1234])(r|dup|lane)?$");
  llvm::SmallVector<llvm::StringRef> Parts;
  if (!Pattern.match(Name, &Parts))
    return std::nullopt;
  const bool Loads = Parts[1] == "ld", Consecutive = !Parts[2].empty();
  const auto Vectors = unsigned(Parts[3][0] - '0');
  const std::vector<SlotList> All = operands(Call.args());
  const Register Base = (AddressFirst ? All.front() : All.back())[0].Reg;
  const auto In = llvm::ArrayRef(All).drop_front(AddressFirst);
  llvm::Type *Type = Call.getType();
  const SlotList Lanes =
      !Loads ? In[0] : IR.shape(Vectors > 1 ? Type->getStructElementType(0) : Type);
  const auto *Only = Parts[4] == "lane"
                         ? llvm::cast<llvm::ConstantInt>(Call.getArgOperand(AddressFirst + Vectors))
                         : nullptr;

  std::vector<Register> Loaded;
  for (unsigned Vector = 0; Vector < Vectors; Vector++)
    for (size_t Lane = 0; Lane < Lanes.size(); Lane++) {
      const size_t Element = !Parts[4].empty() ? Vector
                             : Consecutive     ? Vector * Lanes.size() + Lane
                                               : Lane * Vectors + Vector;
      const unsigned Width = Lanes[Lane].Width;
      const auto Offset = int64_t(Element * bytesIn(Width));
      if (Only && Only->getZExtValue() != Lane)
        Loaded.push_back(In[Vector][Lane].Reg);
      else if (Loads)
        Loaded.push_back(emit(Opcode::Load, Width, Base, 0, Offset));
      else
        emit(Opcode::Store, Width, Base, In[Vector][Lane].Reg, Offset);
    }
  return eachLane(Type, [&](size_t I, unsigned) { return Loaded.at(I); });
}

/// The table is in registers, so a secret index is no finding.
SlotList Lowering::neonLookup(llvm::IntrinsicInst &Call, bool KeepsOld) {
  const std::vector<SlotList> In = operands(Call.args());
  SlotList Entries;
  for (size_t I = KeepsOld; I + 1 < In.size(); I++)
    Entries.insert(Entries.end(), In[I].begin(), In[I].end());
  const int64_t Elements = list(Entries);
  return eachLane(Call.getType(), [&](size_t Lane, unsigned Width) {
    return emit(Opcode::Pick, Width, In.back()[Lane].Reg, KeepsOld ? In[0][Lane].Reg : number(0),
                Elements);
  });
}

} // namespace engine
