#include "testgen/programs/search/Evidence.h"

#include "testgen/programs/data/Limits.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen::programs {

Evidence::Evidence(Form &form, const Builds &builds, ArrayRef<Lesson> lessons)
    : form(form), builds(builds), lessons(lessons),
      samples(form.fields.size()) {
  for (const Lesson &lesson : lessons)
    for (const Token &token : lesson.tokens)
      samples[token.field].push_back(token.text);
}

bool Evidence::allExamples(function_ref<bool(const Tokens &)> isSuch) const {
  return all_of(lessons, [&](const Lesson &one) { return isSuch(one.tokens); });
}

size_t Evidence::neighbours(uint32_t first, uint32_t second) const {
  size_t count = 0;
  for (const Lesson &lesson : lessons)
    for (size_t index = 1; index < lesson.tokens.size(); ++index)
      count += lesson.tokens[index - 1].field == first &&
               lesson.tokens[index].field == second;
  return count;
}

bool Evidence::isFromFixedSet(uint32_t id) const {
  size_t known = count_if(samples[id], [&](StringRef text) {
    return is_contained(builds.dictionary.words, text) ||
           (form.fields[id].isArgument && text.starts_with("-"));
  });
  static const Regex parses(
      "sscanf|strto[dflu]|^ato|istringstream|basic_stringstream");
  return 2 * known > samples[id].size() - (samples[id].size() > 2 ? 1 : 0) ||
         (any_of(builds.externals,
                 [](StringRef name) { return parses.match(name); }) &&
          all_of(samples[id], [](StringRef text) {
            std::string signature = columnsOf(text).signature;
            return signature.size() > 1 && is_contained(signature, 'N');
          }));
}

} // namespace covpath::testgen::programs
