// What to analyse, as partitioner/model/request.py describes it.
#pragma once

#include "Semantics.h"
#include "domain/Linear.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace engine {

struct SourcePosition {
  std::string File;
  unsigned Line = 0, Column = 0;
};

struct ByteRange {
  uint32_t Begin = 0, End = 0;
};

struct DeclarationSpec {
  std::string Name;
  SourcePosition At;
};

/// From one character to another, both included.
struct SourceSpan {
  SourcePosition Begin, End;
};

struct StatementRange {
  int Index = 0;
  SourcePosition Begin, End;
};

/// Which way a parameter's bytes travel.
enum class Direction : uint8_t {
  In,
  Out,
  InOut,
  New,     // a handle that the entry makes
  Handle,  // one that an earlier call made
  Restore, // one of which only the stored bytes are there
};

/// Where the spec pins a function.
enum class PinSide : uint8_t { Ta, Host };

/// What a contract says of bytes. `Flow` gives them the labels of the call's inputs.
enum class ContractLabel : uint8_t { Flow, Public, Secret, Forged };

/// As partitioner/model/lengths.py describes it.
struct LengthSpec {
  std::string Operator, Parameter;
  uint64_t Number = 0;
  std::vector<LengthSpec> Operands;
};

struct ParameterSpec {
  std::string Name, Kind;
  Direction Flow = Direction::In;
  SourcePosition At;
  uint32_t Size = 0;
  bool ByValue = false, IsChosen = false, Released = false, Exported = false, Consumed = false;
  bool OnFailure = false, Scalar = false;
  std::optional<LengthSpec> Length; // in elements
  uint32_t Element = 1;
  std::vector<ByteRange> SecretRanges, Padding, Bools;
};

struct EntrySpec {
  std::string Name, Fn;
  SourcePosition At;
  std::vector<ParameterSpec> Parameters;
  std::optional<ParameterSpec> Result;
  bool Local = false, HasStatus = false, IsDestructor = false;
  std::map<std::string, PinSide> Pins;
};

struct KindSpec {
  std::string Name;
  SourcePosition At;
  uint32_t Size = 0;
  bool IsPublic = false;
  std::optional<std::string> Restore, Destructor;
  bool Loadable = false; // the host can load it, and no function then checks it
  std::vector<ByteRange> SecretRanges, Stored, Scalars;
};

/// An integer that a kind or a global keeps in storage, in each element of the arrays around it.
struct StoredField {
  std::string Owner, Name;
  bool IsGlobal = false, Signed = false;
  uint32_t Size = 0;
  std::vector<uint64_t> Offsets;
  std::optional<Interval> Range; // against which it is checked when it is loaded
};

/// A member that points to data, which an external may follow.
struct Link {
  uint64_t Pointer = 0;
  std::optional<ByteRange> Length; // the member that says how much it leads to
  uint64_t Scale = 1;
  bool InUnion = false;
  int64_t Stride = 1; // of what it leads to
  std::vector<Link> Links;

  /// From the first of the two members to the end of the last.
  ByteRange bytes(uint32_t PointerSize) const {
    const ByteRange Own{uint32_t(Pointer), uint32_t(Pointer) + PointerSize};
    const ByteRange Other = Length.value_or(Own);
    return {std::min(Own.Begin, Other.Begin), std::max(Own.End, Other.End)};
  }
};

struct DeclaredLink {
  DeclarationSpec Member;
  Link InRecord;
};

/// Where an array of some type has pointers.
struct PointerLayout {
  std::vector<ByteRange> Pointers; // in one element
  int64_t Stride = 1;
  std::vector<Link> Links;
  bool Untyped = false; // it is behind `void *`

  bool covers(int64_t Offset) const {
    return std::ranges::any_of(Pointers, [&](ByteRange Range) {
      return Range.Begin <= Offset % Stride && Offset % Stride < Range.End;
    });
  }
};

struct AccessSpec {
  unsigned Parameter = 0;
  std::optional<uint64_t> Size, Count;
  ContractLabel Label = ContractLabel::Flow;
  std::string Kind;
  PointerLayout Layout; // of the type that the parameter points to
};

struct ContractSpec {
  SourcePosition At;
  std::vector<AccessSpec> Reads, Writes;
  ContractLabel Result = ContractLabel::Flow;
  PointerLayout ResultLayout;
  std::vector<AccessSpec> ByValue; // the parameters that are no pointers
  std::string Twin;
  bool Stateful = false, Fallible = false;
};

struct DeclassificationSpec {
  std::string Caller, Callee, Why;
  std::optional<uint64_t> Parameter;
  ByteRange Bytes;
  /// If set, there are `Scale` bytes from `Bytes.Begin` for each that this argument counts.
  std::optional<uint64_t> Count;
  uint64_t Scale = 1;
  bool Exported = false;
  bool Before = false; // it names no bytes, and only saves the persistent globals before the call
};

/// Which arguments of an entropy source are its buffer and its size.
struct EntropySpec {
  unsigned Bytes = 0, Size = 1;
};

struct Request {
  std::string Bitcode;
  std::string Library; // that of partitioner/libc, if the program calls it
  Semantics Mode;
  bool Passive = false;
  bool Interruptible = true; // off for code that holds the glue, which ends no entry
  bool Memoise = true;       // off only to test that memos change no verdict
  uint64_t StepLimit = 0, SecondLimit = 0, MebibyteLimit = 0;
  std::vector<EntrySpec> Entries;
  std::vector<KindSpec> Kinds;
  /// Those with no range may be given one.
  std::vector<StoredField> StoredFields;
  std::map<std::string, EntropySpec> Random;
  std::vector<std::string> Persistent;
  std::map<std::string, ContractSpec> Contracts;
  std::vector<DeclaredLink> DeclaredLinks, Owners;
  std::vector<DeclarationSpec> Secrets, Waivers;
  std::vector<SourceSpan> BoundsWaivers;
  std::vector<DeclassificationSpec> Declassifications;
  std::map<std::string, std::vector<StatementRange>> Statements;
};

/// Throws std::runtime_error if the file cannot be read.
Request readRequest(const std::string &Path);

} // namespace engine
