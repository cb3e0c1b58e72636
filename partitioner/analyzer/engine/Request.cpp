// Reads the request from JSON.
#include "Request.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <stdexcept>

namespace engine {

using llvm::json::ObjectMapper;
using JsonPath = llvm::json::Path;
using JsonValue = llvm::json::Value;

namespace {

/// ObjectMapper, for fields given as name, member, name, member and so on.
class Fields {
public:
  Fields(const JsonValue &Json, JsonPath Path) : Mapper(Json, Path) {}

  template <size_t N, typename T, typename... Rest>
  bool read(const char (&Name)[N], T &Member, Rest &...Others) {
    return Mapper && field(llvm::StringLiteral::withInnerNUL(Name), Member) && read(Others...);
  }

private:
  static bool read() { return true; }
  template <typename T> bool field(llvm::StringLiteral Name, T &Member) {
    return Mapper.map(Name, Member);
  }
  bool field(llvm::StringLiteral Name, unsigned &Member) {
    uint64_t Wide = 0;
    const bool Present = Mapper.map(Name, Wide);
    Member = unsigned(std::min<uint64_t>(Wide, INT32_MAX));
    return Present;
  }

  ObjectMapper Mapper;
};

/// `Names` are in the order of the enumerators.
template <typename Enum>
bool readEnum(const JsonValue &Json, Enum &To, JsonPath Path,
              std::initializer_list<llvm::StringRef> Names) {
  const auto *Found = llvm::find(Names, Json.getAsString().value_or(""));
  if (Found == Names.end()) {
    Path.report("unknown word");
    return false;
  }
  To = Enum(Found - Names.begin());
  return true;
}

} // namespace

/// llvm::json finds these by argument-dependent lookup, so they cannot be in that namespace.
static bool fromJSON(const JsonValue &Json, Direction &To, JsonPath Path) {
  return readEnum(Json, To, Path, {"in", "out", "inout", "new", "handle", "restore"});
}

static bool fromJSON(const JsonValue &Json, PinSide &To, JsonPath Path) {
  return readEnum(Json, To, Path, {"ta", "host"});
}

static bool fromJSON(const JsonValue &Json, ContractLabel &To, JsonPath Path) {
  return readEnum(Json, To, Path, {"flow", "public", "secret", "forged"});
}

static bool fromJSON(const JsonValue &Json, Semantics &To, JsonPath Path) {
  bool Optimised = false;
  const bool Valid = llvm::json::fromJSON(Json, Optimised, Path);
  To = Optimised ? Semantics::optimised() : Semantics::source();
  return Valid;
}

static bool fromJSON(const JsonValue &Json, SourcePosition &To, JsonPath Path) {
  return Fields(Json, Path).read("file", To.File, "line", To.Line, "column", To.Column);
}

static bool fromJSON(const JsonValue &Json, ByteRange &To, JsonPath Path) {
  std::vector<uint64_t> Ends;
  if (!llvm::json::fromJSON(Json, Ends, Path) || Ends.size() != 2)
    return false;
  To = {uint32_t(Ends[0]), uint32_t(Ends[1])};
  return true;
}

static bool fromJSON(const JsonValue &Json, DeclarationSpec &To, JsonPath Path) {
  return Fields(Json, Path).read("name", To.Name, "location", To.At);
}

static bool fromJSON(const JsonValue &Json, SourceSpan &To, JsonPath Path) {
  return Fields(Json, Path).read("begin", To.Begin, "end", To.End);
}

static bool fromJSON(const JsonValue &Json, StatementRange &To, JsonPath Path) {
  return Fields(Json, Path).read("index", To.Index, "begin", To.Begin, "end", To.End);
}

static bool fromJSON(const JsonValue &Json, LengthSpec &To, JsonPath Path) {
  ObjectMapper Mapper(Json, Path);
  return Mapper && Mapper.map("operator", To.Operator) &&
         Mapper.mapOptional("value", To.Parameter) && Mapper.mapOptional("number", To.Number) &&
         Mapper.mapOptional("operands", To.Operands);
}

static bool fromJSON(const JsonValue &Json, ParameterSpec &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("name", To.Name, "flow", To.Flow, "kind", To.Kind, "location", To.At, "size", To.Size,
            "by_value", To.ByValue, "chosen", To.IsChosen, "released", To.Released, "exported",
            To.Exported, "consumed", To.Consumed, "scalar", To.Scalar, "on_failure", To.OnFailure,
            "length", To.Length, "element", To.Element, "padding", To.Padding, "bools", To.Bools,
            "secret", To.SecretRanges);
}

static bool fromJSON(const JsonValue &Json, EntrySpec &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("name", To.Name, "function", To.Fn, "location", To.At, "parameters", To.Parameters,
            "result", To.Result, "local", To.Local, "status", To.HasStatus, "destructor",
            To.IsDestructor, "pins", To.Pins);
}

static bool fromJSON(const JsonValue &Json, KindSpec &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("name", To.Name, "location", To.At, "size", To.Size, "public", To.IsPublic, "secret",
            To.SecretRanges, "stored", To.Stored, "restore", To.Restore, "destructor",
            To.Destructor, "loadable", To.Loadable, "scalars", To.Scalars);
}

static bool fromJSON(const JsonValue &Json, StoredField &To, JsonPath Path) {
  std::optional<std::vector<int64_t>> Ends;
  const bool Valid =
      Fields(Json, Path)
          .read("owner", To.Owner, "name", To.Name, "is_global", To.IsGlobal, "signed", To.Signed,
                "size", To.Size, "offsets", To.Offsets, "range", Ends);
  if (Ends && Ends->size() == 2)
    To.Range = {Ends->front(), Ends->back()};
  return Valid;
}

static bool fromJSON(const JsonValue &Json, Link &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("pointer", To.Pointer, "length", To.Length, "scale", To.Scale, "in_union", To.InUnion,
            "stride", To.Stride, "links", To.Links);
}

static bool fromJSON(const JsonValue &Json, DeclaredLink &To, JsonPath Path) {
  return fromJSON(Json, To.Member, Path) && Fields(Json, Path).read("link", To.InRecord);
}

static bool fromJSON(const JsonValue &Json, PointerLayout &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("pointers", To.Pointers, "stride", To.Stride, "links", To.Links, "untyped", To.Untyped);
}

static bool fromJSON(const JsonValue &Json, AccessSpec &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("parameter", To.Parameter, "size", To.Size, "count", To.Count, "label", To.Label,
            "kind", To.Kind, "layout", To.Layout);
}

static bool fromJSON(const JsonValue &Json, ContractSpec &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("location", To.At, "reads", To.Reads, "writes", To.Writes, "result", To.Result, "twin",
            To.Twin, "stateful", To.Stateful, "fallible", To.Fallible, "result_layout",
            To.ResultLayout, "by_value", To.ByValue);
}

static bool fromJSON(const JsonValue &Json, DeclassificationSpec &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("caller", To.Caller, "callee", To.Callee, "why", To.Why, "parameter", To.Parameter,
            "bytes", To.Bytes, "count", To.Count, "scale", To.Scale, "export", To.Exported,
            "before", To.Before);
}

static bool fromJSON(const JsonValue &Json, EntropySpec &To, JsonPath Path) {
  return Fields(Json, Path).read("bytes", To.Bytes, "size", To.Size);
}

static bool fromJSON(const JsonValue &Json, Request &To, JsonPath Path) {
  return Fields(Json, Path)
      .read("bitcode", To.Bitcode, "library", To.Library, "optimised", To.Mode, "passive",
            To.Passive, "memoise", To.Memoise, "steps", To.StepLimit, "seconds", To.SecondLimit,
            "mebibytes", To.MebibyteLimit, "entries", To.Entries, "kinds", To.Kinds,
            "stored_fields", To.StoredFields, "random", To.Random, "persistent", To.Persistent,
            "contracts", To.Contracts, "declared_links", To.DeclaredLinks, "owners", To.Owners,
            "secrets", To.Secrets, "waivers", To.Waivers, "bounds_waivers", To.BoundsWaivers,
            "declassifications", To.Declassifications, "statements", To.Statements, "interruptible",
            To.Interruptible);
}

Request readRequest(const std::string &Path) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    throw std::runtime_error(Path + ": " + File.getError().message());
  auto Req = llvm::json::parse<Request>((*File)->getBuffer(), "request");
  if (!Req)
    throw std::runtime_error(llvm::toString(Req.takeError()));
  return std::move(*Req);
}

} // namespace engine
