// The part of a reason that says what a function's callers do.

#include "prove/Reasons.h"

#include "graph/Names.h"
#include "support/Text.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::format::Cause;

namespace covpath::prove {
namespace {

/// Of one function's callers, and of one caller's calls.
constexpr size_t maxShown = 3;

bool isCall(const Cause &cause) {
  return cause.kind == Cause::Call || cause.kind == Cause::DeadCall;
}

/// A call on the line, with its arguments; or empty.
std::string callOn(const source::SourceText &text, uint32_t line,
                   StringRef callee) {
  for (ptrdiff_t token = text.tokenFrom(line, 0); text.isOnLine(token, line);
       ++token)
    if (text[token].text == callee && text[token + 1].text == "(")
      if (std::optional<ptrdiff_t> end = text.partner(token + 1))
        return text.spell(token, *end);
  return "";
}

} // namespace

std::string Explainer::aboutArgument(const Cause &cause) const {
  return fmt::format("`{}` {} as {}", graph::Name(function.symbol).qualified,
                     cause.text, sources.parameterName(function, cause.from));
}

/// Takes the causes that lie in the caller.
std::string Explainer::aboutCaller(uint64_t hash, ArrayRef<Cause> causes,
                                   bool isOnly) const {
  const graph::Function &caller =
      sources.callerWith(hash, function.location.file);
  Explainer own(caller, sources, {});
  std::vector<std::string> lines, calls, findings, remarks;
  auto add = [](std::vector<std::string> &texts, const std::string &text) {
    if (!text.empty() && !is_contained(texts, text))
      texts.push_back(text);
  };
  bool isReached = false;
  for (const Cause &cause : causes) {
    isReached |= cause.kind == Cause::Call;
    if (!isCall(cause) && own.isWithin(cause, 0))
      add(cause.kind == Cause::Argument ? remarks : findings,
          own.premise(cause, {}));
    if (!isCall(cause) || caller.location.line == 0)
      continue;
    add(lines, own.lineAt(cause.from));
    if (std::string call = callOn(sources.textOf(caller.location.file),
                                  caller.location.line + cause.from,
                                  graph::Name(cause.text).base);
        !call.empty())
      add(calls, "`" + call + "`");
  }
  std::string what = calls.empty() ? "leaves no other case"
                                   : "calls " + shortList(calls, maxShown);
  if (!isReached)
    what = "never gets to the call";
  else if (!findings.empty())
    what = (calls.size() != 1 ? "calls it" : what) + " only when " +
           listText(findings);
  if (!remarks.empty())
    what += ", where " + listText(remarks);
  return fmt::format("`{}`{}{} {}", caller.name,
                     lines.empty() ? ""
                                   : " (" + shortList(lines, maxShown) + ")",
                     isOnly ? "," : "", what);
}

std::string Explainer::aboutCallers(ArrayRef<Cause> causes) const {
  // For each function of the chains, the nearest first, its callers.
  std::map<std::pair<uint32_t, std::string>, SetVector<uint64_t>> callers;
  for (const Cause &cause : causes)
    if (isCall(cause))
      callers[{cause.to, cause.text}].insert(cause.caller);
  std::vector<std::string> sentences;
  for (const auto &[callee, hashes] : callers) {
    std::vector<std::string> parts;
    auto nearestFirst = to_vector(hashes);
    std::ranges::stable_partition(nearestFirst, [&](uint64_t hash) {
      return sources.callerWith(hash, function.location.file).fileNames.empty();
    });
    for (uint64_t hash : ArrayRef(nearestFirst).take_front(maxShown)) {
      std::vector<Cause> own;
      copy_if(causes, std::back_inserter(own), [&](const Cause &cause) {
        return cause.caller == hash &&
               (!isCall(cause) || cause.text == callee.second);
      });
      parts.push_back(aboutCaller(hash, own, hashes.size() == 1));
    }
    if (hashes.size() > maxShown)
      parts.push_back(fmt::format("and {} more", hashes.size() - maxShown));
    std::string whose =
        callee.first == 1 ? "its"
                          : "`" + graph::Name(callee.second).qualified + "`'s";
    sentences.push_back(
        hashes.size() == 1
            ? fmt::format("{} only caller, {}", whose, parts.front())
            : fmt::format("{} {} callers rule it out: {}", whose, hashes.size(),
                          join(parts, "; ")));
  }
  if (sentences.size() > maxShown) {
    sentences.resize(maxShown);
    sentences.emplace_back("callers further out do the rest");
  }
  return join(sentences, "; ");
}

} // namespace covpath::prove
