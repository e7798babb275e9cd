// Which files belong to the system or the compiler, and not to the programmer.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace covpath::format {

inline bool isSystemPath(llvm::StringRef path) {
  for (llvm::StringRef folder : {"/usr/include/", "/usr/local/include/"})
    if (path.take_front(folder.size()) == folder)
      return true;
  for (llvm::StringRef folder :
       {"/include/c++/", "/sysroot/usr/include/", "-linux-gnu/include/",
        "-linux-musl/include/", "/libc/usr/include/"})
    if (path.contains(folder))
      return true;
  for (llvm::StringRef compiler :
       {"/lib/gcc/", "/lib64/gcc/", "/lib/clang/", "/lib64/clang/"})
    if (path.split(compiler).second.contains("/include"))
      return true;
  return false;
}

} // namespace covpath::format
