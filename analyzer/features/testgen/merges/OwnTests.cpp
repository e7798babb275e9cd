// Runs the project's own test programs in each version.

#include "testgen/merges/OwnTests.h"

#include "store/Binaries.h"
#include "support/DebugLog.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::testgen::merges {
namespace {

constexpr double testSeconds = 30;
constexpr StringLiteral passes = "passes", fails = "fails", absent = "absent";

/// Relative to the version's folder.
std::set<std::string> testProgramsOf(const versions::Version &version) {
  const graph::Project &project = *version.project;
  std::set<std::string> programs;
  for (const store::Binary &binary : version.binaries)
    if (store::isLinked(binary.path) &&
        !StringRef(binary.path).contains(".so") &&
        any_of(binary.maps, [&](MapId map) {
          return is_contained(project.testFiles, project.files.find(map, 0));
        }))
      programs.insert("." + binary.path.substr(version.folder.size()));
  return programs;
}

} // namespace

void compareOwnTests(Study &study, const process::Confinement &confinement) {
  ByRole<std::set<std::string>> programs;
  for (Role role : roles)
    programs[role] = testProgramsOf(study.versions[role]);
  for (const std::string &program : programs[Merged]) {
    study.showProgress("running " + program);
    auto outcomeIn = [&](Role role) {
      const std::string &folder = study.versions[role].folder;
      std::string path = folder + program.substr(1);
      if (!programs[role].contains(program))
        return absent;
      auto run = valueOrLog(process::run(
          confinement.apply({{path},
                             sys::path::parent_path(path).str(),
                             {"COVPATH_DIR=" + folder + "/.git/covpath-out"}},
                            folder),
          testSeconds));
      return run && run->succeeded() ? passes : fails;
    };
    // Only a test that the merge fails can show a loss.
    Sightings steady = steadyIn([&](unsigned) {
      Sighting seen{0, program, "test"};
      if (outcomeIn(Merged) == passes)
        return Sightings();
      for (Role role : roles)
        seen.values[role] = role == Merged ? fails : outcomeIn(role);
      return Sightings{seen};
    });
    for (const Sighting &seen : steady)
      for (ConflictKind kind : versions::conflictsIn(seen.values))
        if (seen.values[expectedRole(kind)] == passes)
          study.result.conflicts.push_back(
              {program, kind, {program}, seen.observed, "", seen.values});
  }
}

} // namespace covpath::testgen::merges
