// Writes SARIF 2.1.0.

#include "report/Sarif.h"

#include "report/Json.h"
#include "report/MutantText.h"
#include "report/OpenItems.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::report {
namespace {

struct RuleText {
  StringLiteral id, level, summary;
};

/// In the order of `Alert::Rule`.
constexpr RuleText rules[] = {
    {"open-requirement", "note", "No test covers this"},
    {"faulty-justification", "warning",
     "A test contradicts this justification, or it matches nothing"},
    {"surviving-mutant", "warning", "No test notices this change of the code"},
    {"finding", "error",
     "A generated input crashes, hangs or has undefined behaviour"}};

std::string uriOf(StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (char byte : path)
    uri += isAlnum(byte) || StringRef("/-._~").contains(byte)
               ? std::string(1, byte)
               : "%" + toHex(StringRef(&byte, 1));
  return uri;
}

/// A single brace would start a placeholder, and `[a](b)` a link.
json::Object messageOf(StringRef text) {
  std::string escaped;
  for (char sign : printable(text)) {
    if (sign == '(' && escaped.ends_with(']'))
      escaped += ' ';
    escaped.append(sign == '{' || sign == '}' ? 2 : 1, sign);
  }
  return json::Object{{"text", escaped}};
}

json::Object resultOf(const Alert &alert) {
  json::Object result{{"ruleId", rules[alert.rule].id},
                      {"level", rules[alert.rule].level},
                      {"message", messageOf(alert.text)}};
  if (alert.file.empty())
    return result;
  json::Object file{{"uri", uriOf(alert.file)}};
  if (!alert.file.starts_with('/'))
    file["uriBaseId"] = "SRCROOT";
  json::Object place{{"artifactLocation", std::move(file)}};
  if (alert.line != 0)
    place["region"] = json::Object{{"startLine", alert.line}};
  result["locations"] =
      json::Array{json::Object{{"physicalLocation", std::move(place)}}};
  return result;
}

void writeRun(json::OStream &json, const graph::Project &project,
              ArrayRef<Alert> alerts, ArrayRef<std::string> caveats) {
  json::Array described, notifications;
  for (const RuleText &rule : rules)
    described.push_back(json::Object{
        {"id", rule.id}, {"shortDescription", messageOf(rule.summary)}});
  for (const std::string &caveat : caveats)
    notifications.push_back(json::Object{{"message", messageOf(caveat)}});
  json.attribute(
      "tool",
      json::Object{{"driver", json::Object{{"name", "covpath"},
                                           {"rules", std::move(described)}}}});
  json.attribute(
      "originalUriBaseIds",
      json::Object{
          {"SRCROOT",
           json::Object{
               {"uri", uriOf((StringRef(project.files.root()).rtrim('/') + "/")
                                 .str())}}}});
  json.attribute("invocations",
                 json::Array{json::Object{{"executionSuccessful", true},
                                          {"toolExecutionNotifications",
                                           std::move(notifications)}}});
  writeList(json, "results", alerts,
            [&](const Alert &alert) { json.value(resultOf(alert)); });
}

} // namespace

std::vector<Alert> alertsOn(const Results &results) {
  std::vector<Alert> alerts;
  auto add = [&](Alert::Rule rule, const graph::Location &place,
                 std::string text) {
    alerts.push_back({rule, results.project.files[place.file].shown, place.line,
                      std::move(text)});
  };
  for (const OpenItem &item : listOpenItems(results))
    add(Alert::Open, item.sentence.location,
        fmt::format("Open under {}: {} ({})", results.coverage.criterion.name,
                    item.sentence.text, remarkOn(results, item)));
  for (const auto &[place, fault] : results.coverage.faultyJustifications)
    add(Alert::Justification, place, fault);
  return alerts;
}

std::vector<Alert> alertsOn(const graph::Project &project,
                            const mutants::Analysis &analysis) {
  std::vector<Alert> alerts;
  for (const mutants::Mutant &mutant : analysis.mutants)
    if (mutant.status == mutants::MutantStatus::Survived)
      alerts.push_back(
          {Alert::Survivor, project.files[mutant.location.file].shown,
           mutant.location.line, "No test failed when " + mutant.description});
  return alerts;
}

void writeSarif(raw_ostream &out, const graph::Project &project,
                ArrayRef<Alert> alerts, ArrayRef<std::string> caveats) {
  json::OStream json(out);
  json.object([&] {
    json.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] {
      json.object([&] { writeRun(json, project, alerts, caveats); });
    });
  });
  out << '\n';
}

} // namespace covpath::report
