// Reads the request from JSON.
#include "Request.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <stdexcept>

namespace engine {

using llvm::json::ObjectMapper;
using JsonPath = llvm::json::Path;
using Json = llvm::json::Value;

namespace {

// ObjectMapper, for fields given as name, member, name, member and so on.
class Fields {
public:
  Fields(const Json &json, JsonPath path) : mapper(json, path) {}

  template <size_t N, typename T, typename... Rest>
  bool read(const char (&name)[N], T &member, Rest &...rest) {
    return mapper && field(llvm::StringLiteral::withInnerNUL(name), member) && read(rest...);
  }

private:
  static bool read() { return true; }
  template <typename T> bool field(llvm::StringLiteral name, T &member) {
    return mapper.map(name, member);
  }
  bool field(llvm::StringLiteral name, unsigned &member) {
    uint64_t wide = 0;
    const bool present = mapper.map(name, wide);
    member = unsigned(std::min<uint64_t>(wide, INT32_MAX));
    return present;
  }

  ObjectMapper mapper;
};

// `names` are in the order of the enumerators.
template <typename Enum>
bool readEnum(const Json &json, Enum &to, JsonPath path,
              std::initializer_list<llvm::StringRef> names) {
  const auto *found = llvm::find(names, json.getAsString().value_or(""));
  if (found == names.end()) {
    path.report("unknown word");
    return false;
  }
  to = Enum(found - names.begin());
  return true;
}

} // namespace

// llvm::json finds these by argument-dependent lookup, so they cannot be in that namespace.
static bool fromJSON(const Json &json, Flow &to, JsonPath path) {
  return readEnum(json, to, path, {"in", "out", "inout", "new", "handle", "restore"});
}

static bool fromJSON(const Json &json, Side &to, JsonPath path) {
  return readEnum(json, to, path, {"ta", "host"});
}

static bool fromJSON(const Json &json, ContractLabel &to, JsonPath path) {
  return readEnum(json, to, path, {"flow", "public", "secret", "forged"});
}

static bool fromJSON(const Json &json, Semantics &to, JsonPath path) {
  bool optimised = false;
  const bool valid = llvm::json::fromJSON(json, optimised, path);
  to = optimised ? Semantics::optimised() : Semantics::source();
  return valid;
}

static bool fromJSON(const Json &json, Position &to, JsonPath path) {
  return Fields(json, path).read("file", to.file, "line", to.line, "column", to.column);
}

static bool fromJSON(const Json &json, Range &to, JsonPath path) {
  std::vector<uint64_t> ends;
  if (!llvm::json::fromJSON(json, ends, path) || ends.size() != 2)
    return false;
  to = {uint32_t(ends[0]), uint32_t(ends[1])};
  return true;
}

static bool fromJSON(const Json &json, Declaration &to, JsonPath path) {
  return Fields(json, path).read("name", to.name, "location", to.at);
}

static bool fromJSON(const Json &json, StatementRange &to, JsonPath path) {
  return Fields(json, path).read("index", to.index, "begin", to.begin, "end", to.end);
}

static bool fromJSON(const Json &json, ParameterSpec &to, JsonPath path) {
  return Fields(json, path)
      .read("name", to.name, "flow", to.flow, "kind", to.kind, "location", to.at, "size", to.size,
            "by_value", to.byValue, "chosen", to.chosen, "released", to.released, "exported",
            to.exported, "consumed", to.consumed, "maximum", to.maximum, "secret", to.secret);
}

static bool fromJSON(const Json &json, EntrySpec &to, JsonPath path) {
  return Fields(json, path)
      .read("name", to.name, "function", to.function, "location", to.at, "parameters",
            to.parameters, "result", to.result, "local", to.local, "pins", to.pins);
}

static bool fromJSON(const Json &json, KindSpec &to, JsonPath path) {
  return Fields(json, path)
      .read("name", to.name, "location", to.at, "size", to.size, "public", to.isPublic, "secret",
            to.secret, "stored", to.stored, "scalars", to.scalars);
}

static bool fromJSON(const Json &json, AccessSpec &to, JsonPath path) {
  return Fields(json, path)
      .read("parameter", to.parameter, "size", to.size, "count", to.count, "label", to.label,
            "kind", to.kind);
}

static bool fromJSON(const Json &json, Contract &to, JsonPath path) {
  return Fields(json, path)
      .read("location", to.at, "reads", to.reads, "writes", to.writes, "result", to.result, "twin",
            to.twin, "stateful", to.stateful);
}

static bool fromJSON(const Json &json, DeclassificationSpec &to, JsonPath path) {
  return Fields(json, path)
      .read("caller", to.caller, "callee", to.callee, "why", to.why, "parameter", to.parameter,
            "bytes", to.bytes, "export", to.exported);
}

static bool fromJSON(const Json &json, Request &to, JsonPath path) {
  return Fields(json, path)
      .read("bitcode", to.bitcode, "optimised", to.semantics, "passive", to.passive, "memoise",
            to.memoise, "steps", to.stepLimit, "seconds", to.secondLimit, "mebibytes",
            to.mebibyteLimit, "entries", to.entries, "kinds", to.kinds, "random", to.random,
            "persistent", to.persistent, "contracts", to.contracts, "secrets", to.secrets,
            "waivers", to.waivers, "declassifications", to.declassifications, "statements",
            to.statements);
}

Request readRequest(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    throw std::runtime_error(path + ": " + file.getError().message());
  auto request = llvm::json::parse<Request>((*file)->getBuffer(), "request");
  if (!request)
    throw std::runtime_error(llvm::toString(request.takeError()));
  return std::move(*request);
}

} // namespace engine
