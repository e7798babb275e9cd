// Asks a new build which tests it has.

#include "changes/Relisting.h"

#include "run/Suites.h"
#include "support/Paths.h"

using namespace llvm;
using covpath::format::Job;

namespace covpath::changes {
namespace {

/// Where a file or folder of the recorded build lies in the new one.
std::string placeOf(const Impact &impact, const std::string &old) {
  for (const format::Dependencies &list : impact.dependencies) {
    for (const format::Dependencies::File &file : list.files) {
      std::string path = absolutePath(file.path);
      StringRef rest = path;
      if (file.code == 0 || !rest.consume_front(old))
        continue;
      for (const Successor &successor : impact.successors) {
        std::string now = absolutePath(successor.binary.path);
        if (successor.code == file.code && !successor.binary.maps.empty() &&
            now.ends_with(rest))
          return now.substr(0, now.size() - rest.size());
      }
    }
  }
  return old;
}

} // namespace

std::vector<Job> listAgain(const Impact &impact, Notes &notes) {
  using Key = std::pair<std::string, std::string>;
  std::map<StringRef, const Job *> suites;
  std::map<Key, const Job *> recorded;
  for (const format::Run &run : make_second_range(impact.data->runs))
    suites[run.suite] = recorded[{run.job.program, run.job.name}] = &run.job;
  std::set<Key> listed;
  std::vector<Job> all;
  for (const auto &[key, example] : suites) {
    run::SuiteKey parts = run::splitSuiteKey(key);
    const Job &pattern = *example;
    bool isCTest = parts.kind == "ctest";
    if (parts.path.empty() ||
        (!isCTest && pattern.framework == format::FrameworkId::None))
      continue;
    std::string place = placeOf(impact, parts.path);
    Job fresh{.launch = pattern.launch};
    if (isCTest)
      fresh.launch = {parts.arguments};
    else if (place != parts.path)
      fresh.launch.arguments.front() = place;
    Notes repeated;
    Expected<run::Suite> suite = isCTest
                                     ? run::listCTest(place, fresh, repeated)
                                     : run::listProgram(fresh, repeated);
    if (!suite) {
      notes.push_back("warning: new tests are not listed: " +
                      toString(suite.takeError()));
      continue;
    }
    if (place != parts.path)
      notes.push_back(fmt::format(
          "the tests were recorded from {}. Their commands, data files and "
          "libraries without probes are checked there, and not in {}",
          shownPath(parts.path), shownPath(place)));
    for (Job &job : suite->jobs) {
      auto old = recorded.find({job.program, job.name});
      if (!listed.emplace(job.program, job.name).second ||
          (old != recorded.end() && place != parts.path))
        continue;
      // These come from the options of `covpath run`, which are not known here.
      if (old != recorded.end()) {
        job.expectation.okExits = old->second->expectation.okExits;
        job.expectation.skipExits = old->second->expectation.skipExits;
        job.expectation.timeoutMicroseconds =
            old->second->expectation.timeoutMicroseconds;
        job.testFunctions = old->second->testFunctions;
        job.testCallers = old->second->testCallers;
      }
      all.push_back(std::move(job));
    }
  }
  return all;
}

} // namespace covpath::changes
