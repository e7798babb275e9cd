// Finds the file that holds the most tests and still builds and passes.

#include "testgen/emit/Validator.h"

#include "support/Text.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// What a run may take besides its rows.
constexpr double startSeconds = 10;

std::string refusalFor(const Trial &trial, const std::string &complaint) {
  if (trial.result == Trial::Crashed)
    return "its tests do not finish: " + complaint;
  return fmt::format("its tests do not build: {}{}", complaint,
                     !trial.errors.empty() ? ""
                     : trial.result == Trial::Unlinked
                         ? ". Give its library "
                           "with --link"
                         : ". It may need --cflags, "
                           "or a file of its own");
}

} // namespace

Validator::Validator(const Context &context, const Subjects &subjects,
                     Style style, const std::string &path, double rowSeconds)
    : packager(context, subjects, Destination(path, style.isCxx)),
      recipe(firstRecipe(style)), confinement(context.toolchain.confinement),
      rowSeconds(rowSeconds) {}

Expected<Trial> Validator::tryOnce(ArrayRef<SubjectTable> entries) {
  Recipe tried = recipe;
  tried.style.usesGoogleTest &= !lacksFramework;
  TestFile file = COVPATH_TRY(packager.package(entries, tried));
  double seconds = startSeconds;
  for (const SubjectTable &entry : entries)
    seconds += rowSeconds * static_cast<double>(entry.table.rows.size());
  return tryFile(packager.destination, confinement,
                 writeTestFile(std::move(file)), seconds);
}

/// It changes the recipe where that can help.
Expected<Trial> Validator::attempt(ArrayRef<SubjectTable> entries) {
  Trial trial = COVPATH_TRY(tryOnce(entries));
  if ((trial.result == Trial::LacksFramework &&
       !std::exchange(lacksFramework, true)) ||
      (trial.result == Trial::Unlinked &&
       !std::exchange(recipe.dropsUnusedCode, true)))
    return attempt(entries);
  if (trial.result != Trial::Uncompiled || !trial.errors.empty() ||
      recipe.usesClang)
    return trial;
  // The source may use what only clang understands.
  recipe.usesClang = true;
  Expected<Trial> second = attempt(entries);
  if (!second || second->result != Trial::Uncompiled || !second->errors.empty())
    return second;
  recipe.usesClang = false;
  return trial;
}

/// Accepts those of `pending` that work beside the accepted ones. A failure
/// that names no table is found by halving.
Error Validator::sift(std::vector<SubjectTable> pending,
                      std::vector<SubjectTable> &accepted,
                      Validated &validated) {
  while (!pending.empty()) {
    std::vector<SubjectTable> all = accepted;
    append_range(all, pending);
    Trial trial = COVPATH_TRY(attempt(all));
    if (trial.result == Trial::Finished) {
      accepted = std::move(all);
      validated.wrongRows = std::move(trial.wrongRows);
      break;
    }
    bool isAlone = pending.size() == 1;
    size_t blamed = std::erase_if(pending, [&](const SubjectTable &entry) {
      auto error = trial.errors.find(entry.table.symbol);
      if (error == trial.errors.end() && !isAlone)
        return false;
      validated.refusals[entry.table.symbol] = refusalFor(
          trial, error == trial.errors.end() ? trial.complaint : error->second);
      return true;
    });
    if (blamed != 0)
      continue;
    auto middle = pending.begin() + std::ssize(pending) / 2;
    COVPATH_TRY(sift({pending.begin(), middle}, accepted, validated));
    pending.erase(pending.begin(), middle);
  }
  return Error::success();
}

Expected<Validated> Validator::siftAll(ArrayRef<SubjectTable> entries) {
  Validated validated;
  std::vector<SubjectTable> accepted;
  COVPATH_TRY(sift(entries, accepted, validated));
  TestFile file = COVPATH_TRY(packager.package(accepted, recipe));
  validated.text = writeTestFile(std::move(file));
  return validated;
}

Expected<Validated> Validator::validate(ArrayRef<SubjectTable> entries) {
  Expected<Validated> validated = siftAll(entries);
  if (!validated || validated->refusals.empty() || !recipe.usesHeaders)
    return validated;
  Recipe first = recipe;
  recipe.usesHeaders = false;
  Expected<TestFile> with = packager.package(entries, first),
                     without = packager.package(entries, recipe);
  if (!with || !without)
    return joinErrors(with.takeError(), without.takeError());
  if (with->includedFiles != without->includedFiles) {
    Expected<Validated> second = siftAll(entries);
    if (!second || second->refusals.size() < validated->refusals.size())
      return second;
  }
  recipe = first;
  return validated;
}

Expected<std::string> Validator::commandFor(const std::string &text,
                                            ArrayRef<SubjectTable> entries,
                                            Notes &notes) {
  if (Outline own(text); StringRef(own.build).contains(destination().name))
    return own.build + " && " + own.run;
  Recipe lenient = recipe;
  lenient.dropsUnusedCode = true;
  TestFile file = COVPATH_TRY(packager.package(entries, lenient));
  notes.push_back(fmt::format(
      "warning: the command in the first comment was not run, as it does not "
      "build {} and end in `&& ./PROGRAM`. This one was: {}",
      destination().name, file.command));
  return file.command;
}

Expected<std::string> Validator::validateUpdate(const std::string &text,
                                                StringRef command,
                                                ArrayRef<SubjectTable> entries,
                                                size_t rows) {
  Trial trial = COVPATH_TRY(
      tryFile(destination(), confinement, text,
              startSeconds + rowSeconds * static_cast<double>(rows), command));
  lacksFramework = trial.result == Trial::LacksFramework;
  for (const SubjectTable &entry : entries)
    if (const auto &wrong = trial.wrongRows[entry.table.symbol]; !wrong.empty())
      return fmt::format(
          "{} of {} {}, such as row {}: {}", counted(wrong.size(), "row"),
          entry.table.signature.name, wrong.size() == 1 ? "fails" : "fail",
          wrong.begin()->first + 1, wrong.begin()->second);
  return lacksFramework ? "" : trial.complaint;
}

} // namespace covpath::testgen
