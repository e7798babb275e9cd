// The patterns of one command-line option.

#include "support/Filter.h"

using namespace llvm;

namespace covpath {

Filter::Filter(ArrayRef<std::string> texts) {
  for (const std::string &text : texts) {
    Pattern &pattern = patterns.emplace_back();
    pattern.text = text;
    pattern.glob = expectedToOptional(GlobPattern::create(pattern.text));
  }
}

bool Filter::matches(ArrayRef<std::string> names) {
  bool found = false;
  for (Pattern &pattern : patterns)
    for (const std::string &name : names)
      if (name == pattern.text || (pattern.glob && pattern.glob->match(name)))
        found = pattern.isUsed = true;
  return found;
}

const std::string *Filter::unused() const {
  for (const Pattern &pattern : patterns)
    if (!pattern.isUsed)
      return &pattern.text;
  return nullptr;
}

} // namespace covpath
