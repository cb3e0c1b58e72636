// The file system as Clang sees it. It notes each path that is looked up, found or not, since a
// reading of the sources holds for as long as all of those stay as they are.
#pragma once

#include "llvm/Support/JSON.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace frontend {

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watchedDisk();

/// A folder that was listed ends in a slash. Null if a path is not UTF-8.
llvm::json::Value pathsLookedUp();

} // namespace frontend
