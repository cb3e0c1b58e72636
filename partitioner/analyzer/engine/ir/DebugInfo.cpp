// Source positions and SPLIT_SECRET declarations, from the debug information.
#include "ir/Module.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/Path.h"

namespace engine {

namespace {

using llvm::dyn_cast_or_null;

// Looks through typedefs and qualifiers.
const llvm::DIType *underlying(const llvm::DIType *type) {
  while (const auto *derived = dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    if (derived->getTag() == llvm::dwarf::DW_TAG_pointer_type)
      break;
    type = derived->getBaseType();
  }
  return type;
}

bool isPointer(const llvm::DIType *type) {
  type = underlying(type);
  return type && type->getTag() == llvm::dwarf::DW_TAG_pointer_type;
}

bool declares(const std::vector<Declaration> &declarations, llvm::StringRef name,
              const llvm::DIFile *file, unsigned line) {
  return llvm::any_of(declarations, [&](const Declaration &declaration) {
    return declaration.name == name && declaration.at.line == line &&
           declaration.at.file == pathOf(file);
  });
}

void addSecretFields(Program::Ir &ir, const llvm::DIType *type, uint64_t offset, uint64_t size,
                     std::vector<SecretRange> &into) {
  const auto *composite = dyn_cast_or_null<llvm::DICompositeType>(underlying(type));
  if (!composite)
    return;
  if (composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
    const llvm::DIType *element = underlying(composite->getBaseType());
    const uint64_t stride = element ? element->getSizeInBits() / 8 : 0;
    const size_t before = into.size();
    for (uint64_t at = 0; stride && at < size && (at == 0 || into.size() > before); at += stride)
      addSecretFields(ir, element, offset + at, stride, into);
    return;
  }
  for (const llvm::DINode *node : composite->getElements()) {
    const auto *field = llvm::dyn_cast<llvm::DIDerivedType>(node);
    if (!field || field->getTag() != llvm::dwarf::DW_TAG_member)
      continue;
    const uint64_t begin = offset + field->getOffsetInBits() / 8;
    const uint64_t end = offset + (field->getOffsetInBits() + field->getSizeInBits() + 7) / 8;
    if (declares(ir.request.secrets, field->getName(), field->getFile(), field->getLine()))
      into.push_back({uint32_t(begin), uint32_t(end), isPointer(field->getBaseType()),
                      field->getName().str(),
                      ir.site(pathOf(field->getFile()), field->getLine(), 0, nullptr)});
    else
      addSecretFields(ir, field->getBaseType(), begin, end - begin, into);
  }
}

} // namespace

std::string pathOf(const llvm::DIFile *file) {
  if (!file)
    return "";
  llvm::SmallString<128> path;
  if (!llvm::sys::path::is_absolute(file->getFilename()))
    path = file->getDirectory();
  llvm::sys::path::append(path, file->getFilename());
  llvm::sys::path::remove_dots(path, true);
  return path.str().str();
}

SiteId Program::Ir::site(const std::string &file, unsigned line, unsigned column,
                         const llvm::DISubprogram *function) {
  const SiteId id = program.siteAt({file, line, column}, function ? function->getName().str() : "");
  program.sites[id].waived = function && declares(request.waivers, function->getName(),
                                                  function->getFile(), function->getLine());
  return id;
}

SiteId Program::Ir::site(const llvm::DILocation *location) {
  return site(pathOf(location->getFile()), location->getLine(), location->getColumn(),
              location->getScope()->getSubprogram());
}

SiteId Program::Ir::site(const llvm::DIVariable *variable) {
  const auto *scope = dyn_cast_or_null<llvm::DILocalScope>(variable->getScope());
  return site(pathOf(variable->getFile()), variable->getLine(), 0,
              scope ? scope->getSubprogram() : nullptr);
}

std::vector<SecretRange> Program::Ir::secretsOf(const llvm::DIVariable *variable, uint64_t size) {
  std::vector<SecretRange> ranges;
  if (declares(request.secrets, variable->getName(), variable->getFile(), variable->getLine()))
    ranges.push_back({0, uint32_t(size), isPointer(variable->getType()), variable->getName().str(),
                      site(variable)});
  else if (!request.secrets.empty())
    addSecretFields(*this, variable->getType(), 0, size, ranges);
  return ranges;
}

} // namespace engine
