// partitioner-frontend: reads a JSON request on standard input and prints a JSON answer.
//
//   {"probe": [argument...]}
//   {"units": [{"arguments": [...], "keep": {name: id}, "opaque": [name...]}], "unfolded":
//   [name...],
//    "replaced": {path: path}, "passes": "...", "bitcode": path, "looked_up": path}
//
// Either may have "compiler": {"program": path, "macros": {name: value or null}}, and "mebibytes".
// Bad input gives one line on standard error and exit status 2. analyzer/frontend.py is the
// only caller.
#include "Compile.h"
#include "Disk.h"
#include "Link.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/resource.h>
#include <unistd.h>

namespace frontend {
namespace json = llvm::json;

struct UnitRequest {
  std::vector<std::string> Arguments;
  StaticIds Keep;
  std::vector<std::string> Opaque; ///< Functions whose bodies are not what runs.
};

struct Request {
  std::vector<std::string> Probe, Unfolded;
  std::vector<UnitRequest> Units;
  std::map<std::string, std::string> Replaced;
  std::string Passes, Bitcode, LookedUp;
  BuildingCompiler Builder;
  uint64_t Mebibytes = 0;
};

static bool fromJSON(const json::Value &Value, BuildingCompiler &Builder, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("program", Builder.Program) && Fields.map("macros", Builder.Macros);
}

static bool fromJSON(const json::Value &Value, UnitRequest &Unit, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("arguments", Unit.Arguments) &&
         Fields.mapOptional("keep", Unit.Keep) && Fields.mapOptional("opaque", Unit.Opaque);
}

static bool fromJSON(const json::Value &Value, Request &Job, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.mapOptional("probe", Job.Probe) &&
         Fields.mapOptional("units", Job.Units) && Fields.mapOptional("passes", Job.Passes) &&
         Fields.mapOptional("unfolded", Job.Unfolded) &&
         Fields.mapOptional("replaced", Job.Replaced) &&
         Fields.mapOptional("bitcode", Job.Bitcode) &&
         Fields.mapOptional("looked_up", Job.LookedUp) &&
         Fields.mapOptional("compiler", Job.Builder) &&
         Fields.mapOptional("mebibytes", Job.Mebibytes);
}

/// A unit on its way from the thread that compiled it, whose context it cannot take along.
struct Parcel {
  CompiledUnit Unit;
  std::string Bitcode, Failure;
};

static llvm::Error compileInto(Parcel &Result, const UnitRequest &Source, const Request &Job) {
  llvm::LLVMContext Context;
  llvm::Expected<CompiledUnit> Unit = compile(
      Source.Arguments, Context, {optimises(Job.Passes), Job.Unfolded, Job.Builder, Job.Replaced});
  if (!Unit)
    return Unit.takeError();
  const std::unique_ptr<llvm::Module> Code = std::move(Unit->Code);
  for (const std::string &Name : Source.Opaque)
    if (llvm::Function *Body = Code->getFunction(Name); Body && !Body->isDeclaration()) {
      // The optimiser then neither copies it nor draws conclusions from it.
      for (const auto Each : {llvm::Attribute::AlwaysInline, llvm::Attribute::OptimizeForSize,
                              llvm::Attribute::MinSize})
        Body->removeFnAttr(Each);
      Body->addFnAttr(llvm::Attribute::NoInline);
      Body->addFnAttr(llvm::Attribute::OptimizeNone);
    }
  if (llvm::Error Failure = runPasses(*Code, Job.Passes, Source.Keep))
    return Failure;
  llvm::raw_string_ostream Stream(Result.Bitcode);
  llvm::WriteBitcodeToFile(*Code, Stream);
  Result.Unit = std::move(*Unit);
  return llvm::Error::success();
}

static llvm::Expected<std::vector<CompiledUnit>> compileAll(const Request &Job,
                                                            llvm::LLVMContext &Context) {
  std::vector<Parcel> Parcels(Job.Units.size());
  llvm::parallelFor(0, Parcels.size(), [&](size_t Index) {
    if (llvm::Error Failure = compileInto(Parcels[Index], Job.Units[Index], Job))
      Parcels[Index].Failure = llvm::toString(std::move(Failure));
  });
  std::vector<CompiledUnit> Units;
  for (Parcel &Each : Parcels) {
    if (!Each.Failure.empty())
      return llvm::createStringError(Each.Failure);
    auto Code = llvm::parseBitcodeFile({Each.Bitcode, "unit"}, Context);
    if (!Code)
      return Code.takeError();
    Each.Unit.Code = std::move(*Code);
    Units.push_back(std::move(Each.Unit));
  }
  return Units;
}

static llvm::Error readProgram(const Request &Job) {
  if (Job.Units.empty())
    return llvm::createStringError("there is no source to read");
  llvm::LLVMContext Context;
  std::vector<CompiledUnit> Units;
  if (llvm::Error Failure = compileAll(Job, Context).moveInto(Units))
    return Failure;
  std::vector<StaticIds> Wanted(Units.size());
  llvm::transform(Job.Units, Wanted.begin(), [](const UnitRequest &Each) { return Each.Keep; });
  llvm::Expected<LinkedProgram> Program = link(Units, Wanted);
  if (!Program)
    return Program.takeError();
  if (llvm::Error Failure = llvm::writeToOutput(Job.Bitcode, [&](llvm::raw_ostream &Stream) {
        llvm::WriteBitcodeToFile(*Program->Code, Stream);
        return llvm::Error::success();
      }))
    return Failure;
  if (llvm::Error Failure = llvm::writeToOutput(Job.LookedUp, [](llvm::raw_ostream &Stream) {
        Stream << pathsLookedUp();
        return llvm::Error::success();
      }))
    return Failure;

  json::OStream Answer(llvm::outs());
  Answer.arrayBegin();
  for (size_t Index = 0; Index < Units.size(); ++Index)
    Answer.array([&] {
      Answer.rawValue(Units[Index].Facts);
      Answer.object([&] {
        for (const auto &[Name, Id] : Program->Ids[Index])
          Answer.attribute(Name, Id);
      });
    });
  Answer.arrayEnd();
  return llvm::Error::success();
}

/// Running out of it gives exit status 3.
static void limitMemory(uint64_t Mebibytes) {
  const rlimit Limit{Mebibytes << 20, Mebibytes << 20};
  if (Mebibytes && Mebibytes < RLIM_INFINITY >> 20)
    setrlimit(RLIMIT_DATA, &Limit);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(3); });
  std::set_new_handler([] { _exit(3); });
}

static llvm::Error serve() {
  const auto Input = llvm::MemoryBuffer::getSTDIN();
  if (!Input)
    return llvm::errorCodeToError(Input.getError());
  llvm::Expected<Request> Job = json::parse<Request>((*Input)->getBuffer());
  if (!Job)
    return Job.takeError();
  limitMemory(Job->Mebibytes);
  if (Job->Probe.empty())
    return readProgram(*Job);
  llvm::outs() << probe(Job->Probe, Job->Builder);
  return llvm::Error::success();
}

} // namespace frontend

int main() {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  if (llvm::Error Failure = ::frontend::serve()) {
    llvm::errs() << llvm::toString(std::move(Failure)) << '\n';
    return 2;
  }
  return 0;
}
