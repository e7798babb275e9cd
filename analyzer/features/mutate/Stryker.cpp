// Writes a mutation analysis in the public mutation-testing-report schema.

#include "mutate/MutateReport.h"
#include "report/Json.h"
#include "report/MutantText.h"
#include "support/Lines.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace covpath::report;
using covpath::mutants::Mutant;

namespace covpath::mutate {
namespace {

/// The viewer counts columns in UTF-16 units of the text that it is given.
void writePosition(json::OStream &json, StringRef key,
                   const source::SourceText &text, const graph::Location &at) {
  SmallVector<UTF16> before;
  convertUTF8ToUTF16String(validUtf8(withoutByteOrderMark(
                               text.line(at.line).take_front(at.column - 1))),
                           before);
  json.attributeObject(key, [&] {
    json.attribute("line", at.line);
    json.attribute("column", before.size() + 1);
  });
}

void writeTestIds(json::OStream &json, StringRef key,
                  const IdList<mutants::TargetId> &ids) {
  writeList(json, key, ids, [&](mutants::TargetId id) {
    json.value(std::to_string(static_cast<uint32_t>(id)));
  });
}

void writeResult(json::OStream &json, const source::SourceText &text,
                 const Mutant &mutant) {
  json.attribute("id", idText(mutant));
  json.attribute("mutatorName", mutant.category);
  json.attribute("replacement", validUtf8(mutant.replacement));
  json.attribute("description", validUtf8(mutant.description));
  json.attributeObject("location", [&] {
    writePosition(json, "start", text, mutant.location);
    writePosition(json, "end", text, mutant.end);
  });
  // The schema has no status for an equivalent mutant. An ignored one likewise
  // does not count.
  json.attribute("status",
                 std::array{"Killed", "Survived", "NoCoverage", "Ignored",
                            "Pending"}[static_cast<size_t>(mutant.status)]);
  if (!mutant.reason.empty())
    json.attribute("statusReason", "Equivalent: " + mutant.reason);
  writeTestIds(json, "coveredBy", mutant.reachedBy);
  writeTestIds(json, "killedBy", mutant.killedBy);
}

void writeSourceFile(json::OStream &json, const graph::SourceFile &file,
                     ArrayRef<const Mutant *> mutants) {
  json.attribute("language",
                 sys::path::extension(file.path) == ".c" ? "c" : "cpp");
  json.attribute("source",
                 validUtf8(withoutByteOrderMark(file.text->contents())));
  writeObjects(json, "mutants", mutants, [&](const Mutant *mutant) {
    writeResult(json, *file.text, *mutant);
  });
}

} // namespace

void writeStryker(raw_ostream &out, const graph::Project &project,
                  const mutants::Analysis &analysis) {
  std::map<FileId, std::vector<const Mutant *>> byFile;
  for (const Mutant &mutant : analysis.mutants)
    byFile[mutant.location.file].push_back(&mutant);
  json::OStream json(out);
  json.object([&] {
    json.attribute("schemaVersion", "1");
    // These only choose the viewer's colours, and are its usual ones.
    json.attribute("thresholds", json::Object{{"high", 80}, {"low", 60}});
    json.attribute("projectRoot", validUtf8(project.files.root()));
    json.attribute("framework", json::Object{{"name", "covpath"}});
    json.attributeObject("files", [&] {
      for (const auto &entry : byFile) {
        const graph::SourceFile &file = project.files[entry.first];
        json.attributeObject(validUtf8(file.shown), [&] {
          writeSourceFile(json, file, entry.second);
        });
      }
    });
    // The empty name stands for tests whose file is not known.
    json.attributeObject("testFiles", [&] {
      json.attributeObject("", [&] {
        writeObjects(
            json, "tests", analysis.targets.ids(), [&](mutants::TargetId id) {
              json.attribute("id", std::to_string(static_cast<uint32_t>(id)));
              json.attribute("name", analysis.targets[id]);
            });
      });
    });
  });
  out << '\n';
}

} // namespace covpath::mutate
