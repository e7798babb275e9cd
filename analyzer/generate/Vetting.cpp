// Finds the file that holds the most tests and still builds and passes.

#include "generate/Vetting.h"

#include "support/Text.h"

#include "llvm/Support/Program.h"

using namespace llvm;

namespace covpath::generate {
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

Vetter::Vetter(const Workshop &workshop, const Selection &selection,
               testfile::Style style, const std::string &path,
               double rowSeconds)
    : packager(workshop, selection, Destination(path, style.isCxx)),
      recipe{.style = style,
             .usesClang = !sys::findProgramByName("cc") ||
                          (style.isCxx && !sys::findProgramByName("c++"))},
      rowSeconds(rowSeconds) {}

Expected<Trial> Vetter::tryOnce(ArrayRef<Entry> entries) {
  Recipe tried = recipe;
  if (lacksFramework)
    tried.style.framework = testfile::Framework::Plain;
  Expected<testfile::TestFile> file = packager.package(entries, tried);
  if (!file)
    return file.takeError();
  double seconds = startSeconds;
  for (const Entry &entry : entries)
    seconds += rowSeconds * static_cast<double>(entry.table.rows.size());
  return tryFile(packager.destination, writeTestFile(std::move(*file)),
                 seconds);
}

/// It changes the recipe where that can help.
Expected<Trial> Vetter::attempt(ArrayRef<Entry> entries) {
  Expected<Trial> trial = tryOnce(entries);
  if (!trial)
    return trial;
  if ((trial->result == Trial::LacksFramework &&
       !std::exchange(lacksFramework, true)) ||
      (trial->result == Trial::Unlinked &&
       !std::exchange(recipe.dropsUnusedCode, true)))
    return attempt(entries);
  if (trial->result != Trial::Uncompiled || !trial->errors.empty() ||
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
Error Vetter::sift(std::vector<Entry> pending, std::vector<Entry> &accepted,
                   Vetted &vetted) {
  while (!pending.empty()) {
    std::vector<Entry> all = accepted;
    append_range(all, pending);
    Expected<Trial> trial = attempt(all);
    if (!trial)
      return trial.takeError();
    if (trial->result == Trial::Finished) {
      accepted = std::move(all);
      vetted.wrongRows = std::move(trial->wrongRows);
      break;
    }
    bool isAlone = pending.size() == 1;
    size_t blamed = std::erase_if(pending, [&](const Entry &entry) {
      auto error = trial->errors.find(entry.table.symbol);
      if (error == trial->errors.end() && !isAlone)
        return false;
      vetted.refusals[entry.table.symbol] =
          refusalFor(*trial, error == trial->errors.end() ? trial->complaint
                                                          : error->second);
      return true;
    });
    if (blamed != 0)
      continue;
    auto middle = pending.begin() + std::ssize(pending) / 2;
    if (Error error = sift({pending.begin(), middle}, accepted, vetted))
      return error;
    pending.erase(pending.begin(), middle);
  }
  return Error::success();
}

Expected<Vetted> Vetter::siftAll(ArrayRef<Entry> entries) {
  Vetted vetted;
  std::vector<Entry> accepted;
  if (Error error = sift(entries, accepted, vetted))
    return error;
  Expected<testfile::TestFile> file = packager.package(accepted, recipe);
  if (!file)
    return file.takeError();
  vetted.text = writeTestFile(std::move(*file));
  return vetted;
}

Expected<Vetted> Vetter::vet(ArrayRef<Entry> entries) {
  Expected<Vetted> vetted = siftAll(entries);
  if (!vetted || vetted->refusals.empty() || !recipe.usesHeaders)
    return vetted;
  Recipe first = recipe;
  recipe.usesHeaders = false;
  Expected<testfile::TestFile> with = packager.package(entries, first),
                               without = packager.package(entries, recipe);
  if (!with || !without)
    return joinErrors(with.takeError(), without.takeError());
  if (with->includedFiles != without->includedFiles) {
    Expected<Vetted> second = siftAll(entries);
    if (!second || second->refusals.size() < vetted->refusals.size())
      return second;
  }
  recipe = first;
  return vetted;
}

Expected<std::string> Vetter::vetRenewed(const std::string &text,
                                         ArrayRef<Entry> entries, size_t rows,
                                         Notes &notes) {
  const Destination &destination = packager.destination;
  // A file that was renamed needs a new command.
  std::string command;
  if (!StringRef(testfile::Outline(text).build).contains(destination.name)) {
    recipe.dropsUnusedCode = true;
    Expected<testfile::TestFile> file = packager.package(entries, recipe);
    if (!file)
      return file.takeError();
    command = file->command;
    notes.push_back(fmt::format(
        "warning: the command in the first comment was not run, as it does not "
        "build {} and end in `&& ./PROGRAM`. This one was: {}",
        destination.name, command));
  }
  Expected<Trial> trial =
      tryFile(destination, text,
              startSeconds + rowSeconds * static_cast<double>(rows), command);
  if (!trial)
    return trial.takeError();
  lacksFramework = trial->result == Trial::LacksFramework;
  for (const Entry &entry : entries)
    if (const auto &wrong = trial->wrongRows[entry.table.symbol];
        !wrong.empty())
      return fmt::format(
          "{} of {} {}, such as row {}: {}", counted(wrong.size(), "row"),
          entry.table.signature.name, wrong.size() == 1 ? "fails" : "fail",
          wrong.begin()->first + 1, wrong.begin()->second);
  return lacksFramework ? "" : trial->complaint;
}

} // namespace covpath::generate
