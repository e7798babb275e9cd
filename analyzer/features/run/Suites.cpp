// Lists the tests of a program, a folder of inputs or a file of commands.

#include "run/Suites.h"

#include "process/Emulator.h"
#include "run/Cases.h"
#include "run/Corpus.h"
#include "store/Binaries.h"
#include "suite/InputFolder.h"
#include "support/Lines.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>
#include <map>

using namespace llvm;
using covpath::format::Job;
using covpath::format::Texts;
namespace fs = std::filesystem;

namespace covpath::run {
namespace {

/// The name that the runtime gives a program that is run by hand.
std::string commandLine(const Texts &arguments) {
  Texts words;
  for (const std::string &word : arguments) {
    bool isPlain = !word.empty() && none_of(word, [](unsigned char letter) {
      return letter <= ' ' || letter == '\'';
    });
    words.push_back(isPlain ? word : shellWord(word));
  }
  return join(words, " ");
}

/// Names the job's program, and returns the program's real path.
Expected<std::string> identify(Job &job) {
  findEmulator(job.launch);
  std::string found = COVPATH_TRY(process::findProgram(job.launch));
  std::string path = absolutePath(found);
  job.program = sys::path::filename(path);
  return path;
}

Texts argumentsOf(const Job &job) {
  return {job.launch.arguments.begin() + 1, job.launch.arguments.end()};
}

/// Gives the job its input, in the place of `@@` or else on standard input.
void feed(Job &job, const std::string &root, const std::string &file) {
  Texts before = job.launch.arguments;
  job.name = file;
  std::string path = fs::path(root) / file;
  for (std::string &argument : drop_begin(job.launch.arguments))
    argument = join(split(argument, "@@"), path);
  if (job.launch.arguments == before)
    job.launch.input = path;
  else
    job.launch.environment.push_back(corpusVariable.str() + "=" + root);
}

bool isHeader(StringRef line) {
  std::string lower = line.lower();
  SmallVector<StringRef> words;
  SplitString(lower, words, " \t\":;,_");
  return all_of(words, [](StringRef word) {
    return is_contained(
        {"cmd", "command", "commands", "line", "name", "test", "tests"}, word);
  });
}

/// A spreadsheet quotes a cell that holds a comma or a quotation mark.
std::string unquoted(StringRef line) {
  StringRef inner = line.drop_front().drop_back(line.size() > 1 ? 1 : 0);
  if (!line.starts_with("\"") || !line.ends_with("\"") ||
      !inner.contains(' ') || inner.count('"') != 2 * inner.count("\"\"") ||
      sys::fs::can_execute(inner))
    return line.str();
  return join(split(inner, "\"\""), "\"");
}

/// Lets the shell parse a command without running it.
Error checkSyntax(const TextLine &line, StringRef file) {
  if ((line.text.size() - StringRef(line.text).rtrim('\\').size()) % 2 != 0)
    return failure("{}:{}: a command must fit on one line", file, line.number);
  if (line.text.find_first_of("'\"`(){};&|<>") == std::string::npos)
    return Error::success();
  Expected<process::Completion> shell =
      process::run({{"/bin/sh", "-n", "-c", "--", line.text}});
  if (!shell || shell->succeeded())
    return shell.takeError();
  StringRef cause = StringRef(shell->output).split('\n').first;
  return failure("{}:{}: the shell cannot read this command: {}", file,
                 line.number, cause.split("1: ").second);
}

} // namespace

void findEmulator(format::Launch &launch) {
  format::Launch bare = launch;
  process::setEmulatorAside(bare);
  // `--inputs` looks for `@@` only among the arguments.
  if (bare.arguments.size() == launch.arguments.size() ||
      any_of(process::emulatorOf(bare),
             [](StringRef word) { return word.contains("@@"); }))
    return;
  // A program under test may take another processor's program as its input.
  std::optional<std::string> first =
      expectedToOptional(process::findProgram(launch));
  if (first && !store::isInstrumentedElf(contentsOf(*first)))
    launch = std::move(bare);
}

std::string suiteKey(StringRef kind, StringRef path, const Texts &arguments) {
  std::string key = fmt::format("{}{}{}{}", kind, '\0', path, '\0');
  for (const std::string &argument : arguments)
    key += argument + '\0';
  return key;
}

SuiteKey splitSuiteKey(StringRef key) {
  SmallVector<StringRef> parts;
  key.drop_back(key.empty() ? 0 : 1).split(parts, '\0');
  parts.resize(std::max<size_t>(parts.size(), 2));
  return {parts[0].str(), parts[1].str(), {parts.begin() + 2, parts.end()}};
}

std::string suiteName(StringRef key) {
  SuiteKey parts = splitSuiteKey(key);
  return parts.kind == "program"
             ? parts.path
             : fmt::format("--{} {}", parts.kind, parts.path);
}

Expected<Suite> listProgram(const Job &pattern, Notes &notes) {
  Job whole = pattern;
  whole.name = process::variableOf(whole.launch, "COVPATH_TEST").value_or("");
  if (whole.name.empty())
    whole.name = commandLine(whole.launch.arguments);
  std::string program = COVPATH_TRY(identify(whole));
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  auto jobs = COVPATH_TRY(CaseLister(scratch, notes).split(whole));
  if (jobs.empty())
    return failure("{} lists no test to run. Check its filter",
                   commandLine(whole.launch.arguments));
  if (jobs.front().framework == format::FrameworkId::None)
    return Suite{suiteKey("program", program, {whole.name}), false, jobs};
  Texts selection = argumentsOf(whole);
  for (const char *name : {"GTEST_FILTER", "TESTBRIDGE_TEST_ONLY"})
    if (std::optional<std::string> filter =
            process::variableOf(whole.launch, name))
      selection.push_back(*filter);
  return Suite{suiteKey("program", program, selection), selection.empty(),
               std::move(jobs)};
}

Expected<Suite> listInputs(const std::string &folder, const Job &pattern,
                           const std::string &dataFolder) {
  Job common = pattern;
  std::string program = COVPATH_TRY(identify(common));
  std::string root = absolutePath(folder);
  Texts files = COVPATH_TRY(suite::filesBelow(root, dataFolder));
  if (files.empty())
    return failure("--inputs {}: the folder holds no file", folder);
  Suite suite{suiteKey("inputs", root, {program})};
  for (const std::string &file : files)
    feed(suite.jobs.emplace_back(common), root, file);
  return suite;
}

Expected<Suite> listAnswered(const std::string &folder, const Job &pattern,
                             const Leniency &leniency) {
  Job common = pattern;
  std::string program = COVPATH_TRY(identify(common));
  std::string root = absolutePath(folder);
  Suite suite{suiteKey("inputs", root, {program})};
  for (const suite::InputFile &input :
       COVPATH_TRY(suite::readInputFolder(folder))) {
    if (input.answer.empty())
      return failure("{} has no answer. Put that in {}",
                     (fs::path(folder) / input.name).string(),
                     fs::path(input.name).replace_extension("out").string());
    Job &job = suite.jobs.emplace_back(common);
    append_range(job.launch.arguments, input.arguments);
    feed(job, root, input.name);
    if (input.status)
      job.expectation.okExits = {*input.status};
    setAnswer(job, {fs::path(root) / input.name, fs::path(root) / input.answer,
                    leniency});
  }
  return suite;
}

Expected<Suite> listCommands(const std::string &file, const Job &pattern,
                             Notes &notes) {
  std::vector<TextLine> lines = COVPATH_TRY(readLines(file));
  std::erase_if(lines, [](TextLine &line) { return line.text[0] == '#'; });
  if (!lines.empty() && isHeader(lines.front().text))
    lines.erase(lines.begin());
  Suite suite{suiteKey("commands", absolutePath(file), {})};
  StringMap<size_t> seen;
  for (TextLine &line : lines) {
    line.text = unquoted(line.text);
    if (auto [first, isNew] = seen.try_emplace(line.text, line.number);
        !isNew) {
      notes.push_back(fmt::format("{}:{} repeats line {}, and runs only once",
                                  file, line.number, first->second));
      continue;
    }
    COVPATH_TRY(checkSyntax(line, file));
    Job &job = suite.jobs.emplace_back(pattern);
    job.name = line.text;
    job.launch.arguments = {"/bin/sh", "-c", "--", line.text};
  }
  if (suite.jobs.empty())
    return failure("{} holds no command. Write one on each line", file);
  return suite;
}

std::vector<Job> shardOf(const std::vector<Job> &jobs, size_t index,
                         size_t count) {
  std::vector<size_t> chosen;
  for (size_t at = index; at < jobs.size(); at += count)
    chosen.push_back(at);
  return withNeeds(jobs, std::move(chosen));
}

std::vector<Job> withNeeds(const std::vector<Job> &jobs,
                           std::vector<size_t> chosen) {
  std::multimap<StringRef, size_t> byUnit;
  for (size_t at = 0; at < jobs.size(); ++at)
    byUnit.emplace(jobs[at].unit, at);
  std::vector<size_t> work = std::move(chosen);
  std::vector<bool> isChosen(jobs.size());
  while (!work.empty()) {
    size_t at = work.back();
    work.pop_back();
    if (isChosen[at])
      continue;
    isChosen[at] = true;
    for (StringRef unit : jobs[at].ties.needs)
      append_range(work,
                   make_second_range(make_range(byUnit.equal_range(unit))));
  }
  std::vector<Job> shard;
  for (size_t at = 0; at < jobs.size(); ++at)
    if (isChosen[at])
      shard.push_back(jobs[at]);
  return shard;
}

} // namespace covpath::run
