#include "Disk.h"

#include <mutex>
#include <set>

namespace frontend {
namespace {

class WatchedDisk : public llvm::vfs::ProxyFileSystem {
public:
  WatchedDisk() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override {
    return ProxyFileSystem::status(note(Path));
  }
  bool exists(const llvm::Twine &Path) override { return ProxyFileSystem::exists(note(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    return ProxyFileSystem::openFileForRead(note(Path));
  }
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Failure) override {
    note(Folder + "/");
    return ProxyFileSystem::dir_begin(Folder, Failure);
  }

  std::set<std::string> Paths;

private:
  std::string note(const llvm::Twine &Path) {
    const std::lock_guard Held(Lock);
    return *Paths.insert(Path.str()).first;
  }

  std::mutex Lock;
};

WatchedDisk &theDisk() {
  static const llvm::IntrusiveRefCntPtr<WatchedDisk> Only(new WatchedDisk);
  return *Only;
}

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watchedDisk() { return &theDisk(); }

llvm::json::Value pathsLookedUp() {
  const std::set<std::string> &Paths = theDisk().Paths;
  if (!llvm::all_of(Paths, [](const std::string &Path) { return llvm::json::isUTF8(Path); }))
    return nullptr;
  return llvm::json::Array(Paths);
}

} // namespace frontend
