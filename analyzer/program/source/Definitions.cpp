// Finds the functions that a file defines and that the compiler may leave out.

#include "source/Definitions.h"

#include "source/Walker.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::source {
namespace {

constexpr size_t maxScopeDepth = 100;

bool looksLikeMacro(StringRef word) {
  return word.size() > 1 && word == word.upper();
}

class Scanner : Walker {
public:
  explicit Scanner(const SourceText &text) : Walker(text) {}

  struct Scope {
    std::string prefix;
    bool isOptional = false; ///< It is a class, or a namespace with no name.
    size_t depth = 0;
  };

  void scan(Span span, const Scope &scope) {
    for (ptrdiff_t first = span.first; first <= span.last;) {
      Head head = readHead(first, span.last);
      ptrdiff_t end = head.end;
      if (at(end) == "{") {
        end = text.partner(end).value_or(span.last);
        addBlock(head, {head.end, end}, scope);
      }
      first = end + 1;
    }
  }

  std::vector<Definition> found;

private:
  /// A declaration, up to its `;` or its body.
  struct Head {
    ptrdiff_t first, end;
    std::optional<ptrdiff_t> keyword; ///< Such as `class` or `namespace`.
    std::optional<ptrdiff_t> name;    ///< Of a function.
    Span parameters{0, -1};
    bool isOptional = false, isData = false, hasInitialisers = false;
  };

  /// The `>` that ends the parameters of a template.
  ptrdiff_t afterParameters(ptrdiff_t open) const {
    int depth = 0;
    for (ptrdiff_t index = open; index < open + maxReach; ++index) {
      depth += (at(index) == "<" ? 1 : 0) - (at(index) == ">" ? 1 : 0);
      if (depth == 0)
        return index;
      if (isOpener(at(index)))
        index = text.partner(index).value_or(index);
    }
    return open;
  }

  /// Returns the last token that it has used.
  ptrdiff_t readName(Head &head, ptrdiff_t index) const {
    ptrdiff_t open = index + 1;
    if (at(index) == "operator") {
      for (open = index + 2;
           open < index + maxTemplateArguments && at(open) != "(";)
        ++open;
    } else if (looksLikeMacro(at(index)) || at(index).starts_with("__") ||
               isOneOf(at(index), {"decltype", "noexcept", "throw", "alignas",
                                   "requires", "explicit", "void", "char",
                                   "int", "long", "double", "bool"})) {
      return index;
    }
    std::optional<ptrdiff_t> close = text.partner(open);
    if (at(open) != "(" || !close)
      return index;
    head.name = at(index - 1) == "~" ? index - 1 : index;
    head.parameters = {open, *close};
    return *close;
  }

  Head readHead(ptrdiff_t first, ptrdiff_t last) const {
    Head head{first, first};
    for (ptrdiff_t &index = head.end; index <= last && at(index) != ";";
         ++index) {
      StringRef token = at(index);
      // A member can be initialised with braces too.
      if (token == "{" && !(head.hasInitialisers &&
                            (text[index - 1].isWord() || at(index - 1) == ">")))
        break;
      if (token == ":" &&
          isOneOf(at(index - 1), {"public", "protected", "private"}))
        break;
      head.hasInitialisers |= token == ":" && head.name;
      head.isData |= isOneOf(token, {"=", "enum", "consteval"});
      head.isOptional |= isOneOf(token, {"static", "constexpr", "template"}) ||
                         token.contains_insensitive("inline");
      if (token == "template" && at(index + 1) == "<")
        index = afterParameters(index + 1);
      else if (isOneOf(token, {"namespace", "class", "struct", "union"}))
        head.keyword = index;
      else if (isOpener(token))
        index = text.partner(index).value_or(last);
      else if (text[index].isWord() && !head.hasInitialisers)
        index = readName(head, index);
    }
    return head;
  }

  std::string scopeName(const Head &head) const {
    ptrdiff_t last = *head.keyword;
    while (last + 1 < head.end && !isOneOf(at(last + 1), {":", "<", "final"}))
      ++last;
    return last == *head.keyword ? "" : qualified(last, last) + "::";
  }

  /// A name, with the scopes that are written before it.
  std::string qualified(ptrdiff_t first, ptrdiff_t last) const {
    std::string name = text.spell(first, last);
    for (; at(first - 1) == "::"; first -= 2) {
      if (at(first - 2) == ">")
        first = templateStart(first - 2) + 1;
      if (text[first - 2].isWord())
        name.insert(0, (at(first - 2) + "::").str());
    }
    return name;
  }

  void addBlock(const Head &head, Span braces, const Scope &scope) {
    Span inside{braces.first + 1, braces.last - 1};
    if (head.isData || scope.depth > maxScopeDepth)
      return;
    if (head.name && head.keyword < head.name) {
      if (head.isOptional || scope.isOptional)
        found.push_back(
            {scope.prefix + qualified(*head.name, head.parameters.first - 1),
             head.first, *head.name, head.parameters, braces});
    } else if (head.keyword) {
      std::string name = scopeName(head);
      scan(inside, {scope.prefix + name,
                    scope.isOptional || name.empty() ||
                        at(*head.keyword) != "namespace",
                    scope.depth + 1});
    } else if (at(head.end - 2) == "extern") {
      scan(inside, {scope.prefix, scope.isOptional, scope.depth + 1});
    }
  }
};

/// The word of a directive, and what follows it; both empty for another line.
std::pair<StringRef, StringRef> directiveOf(StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#"))
    return {};
  StringRef word = line.ltrim().take_while(isAlpha);
  return {word, line.ltrim().substr(word.size()).trim()};
}

/// Whether the `#if` on this line only keeps the file from being read twice.
bool isGuard(const SourceText &text, uint32_t line) {
  if (text[0].line < line)
    return false;
  StringRef tested = directiveOf(text.line(line)).second;
  while (++line < text[0].line)
    if (auto [word, name] = directiveOf(text.line(line)); !word.empty())
      return word == "define" && tested.contains(getToken(name).first);
  return false;
}

} // namespace

std::vector<Definition> findOptionalDefinitions(const SourceText &text) {
  Scanner scanner(text);
  scanner.scan({0, text.tokenCount() - 1}, {});
  return std::move(scanner.found);
}

SeenLines::SeenLines(const SourceText &text, ArrayRef<uint32_t> compiled)
    : isSeen(text.lineCount() + 1) {
  // Each line's innermost arm is named by its first line, and the file by 0.
  std::vector<uint32_t> armOf(isSeen.size()), outerOf(isSeen.size());
  uint32_t arm = 0;
  for (uint32_t line = 1; line < armOf.size(); ++line) {
    StringRef word = directiveOf(text.line(line)).first;
    if (word.starts_with("el") || word == "endif")
      arm = outerOf[arm];
    if (word.starts_with("el") || word.starts_with("if"))
      outerOf[line] = std::exchange(arm, line);
    armOf[line] = arm;
  }
  std::vector<bool> isTaken(armOf.size());
  isTaken[0] = true;
  for (uint32_t line : compiled)
    for (arm = line < armOf.size() ? armOf[line] : 0; !isTaken[arm];
         arm = outerOf[arm])
      isTaken[arm] = true;
  for (uint32_t line = 1; line < armOf.size(); ++line) {
    if (armOf[line] == line && outerOf[line] == 0 && isGuard(text, line))
      isTaken[line] = true;
    // The code after it is compiled under other lines' numbers.
    if (directiveOf(text.line(line)).first == "line")
      break;
    isSeen[line] = isTaken[armOf[line]];
    if (auto [word, name] = directiveOf(text.line(line));
        word == "include" && isSeen[line])
      included.push_back(name.substr(1).take_until(
          [](char sign) { return sign == '"' || sign == '>'; }));
  }
}

std::string declarationAt(const SourceText &text, uint32_t line) {
  std::string declaration;
  ptrdiff_t first = text.tokenFrom(line, 0);
  for (ptrdiff_t index = first; index < first + maxTemplateArguments * 2 &&
                                !isOneOf(text[index].text, {"", "{", ";", ":"});
       ++index) {
    if (index != first &&
        text[index - 1].text.end() != text[index].text.begin())
      declaration += ' ';
    declaration += text[index].text;
  }
  return declaration;
}

} // namespace covpath::source
