// Expands the macros without arguments that a condition names.

#include "scenario/Macros.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::source::SourceText;

namespace covpath::scenario {
namespace {

constexpr size_t maxExpansion = 10'000;

using Definitions = std::map<std::string, std::set<std::string>, std::less<>>;

Definitions standardMacros() {
  return {{"NULL", {"0"}},
          {"nullptr", {"0"}},
          {"false", {"0"}},
          {"true", {"1"}},
          {"EOF", {"(-1)"}},
          {"INT_MAX", {"2147483647"}},
          {"INT_MIN", {"(-2147483647 - 1)"}},
          {"UINT_MAX", {"4294967295u"}},
          {"SIZE_MAX", {"18446744073709551615ul"}}};
}

void readDefinitions(const SourceText &text, Definitions &definitions) {
  for (uint32_t number = 1; number <= text.lineCount(); ++number) {
    StringRef line = text.line(number).trim();
    if (!line.consume_front("#"))
      continue;
    line = line.ltrim();
    if (!line.consume_front("define"))
      continue;
    StringRef name = line.ltrim().take_while(
        [](char letter) { return isAlnum(letter) || letter == '_'; });
    StringRef body = line.ltrim().drop_front(name.size());
    if (!body.starts_with("(") && !standardMacros().contains(name))
      definitions[name.str()].insert(body.trim().str());
  }
}

Error expand(StringRef condition, const Definitions &definitions,
             std::vector<StringRef> active, std::string &result) {
  SourceText text(condition.str());
  for (ptrdiff_t at = 0; at < text.tokenCount(); ++at) {
    if (at > 0 && text[at - 1].text.end() != text[at].text.begin())
      result += ' ';
    auto found = definitions.find(text[at].text);
    if (found == definitions.end() || is_contained(active, text[at].text)) {
      result += text[at].text;
      continue;
    }
    if (found->second.size() > 1)
      return failure(
          "the macro {} has several definitions. Write its value instead",
          found->first);
    if (result.size() > maxExpansion)
      return failure(
          "with its macros, the condition has more than {} characters",
          maxExpansion);
    active.emplace_back(found->first);
    COVPATH_TRY(expand(*found->second.begin(), definitions, active, result));
    active.pop_back();
  }
  return Error::success();
}

} // namespace

Expected<std::string> expandMacros(const store::Data &data,
                                   const graph::Project &project, MapId map,
                                   StringRef condition) {
  Definitions definitions = standardMacros();
  graph::Files files = project.files;
  Notes ignored;
  for (size_t index = 0; index < data.maps[map].module.files.size(); ++index) {
    FileId file = files.find(map, index);
    files.loadText(file, ignored);
    readDefinitions(*files[file].text, definitions);
  }
  std::string result;
  COVPATH_TRY(expand(condition, definitions, {}, result));
  return result;
}

} // namespace covpath::scenario
