// What all JSON outputs share.

#pragma once

#include "coverage/Coverage.h"
#include "support/Text.h"

#include "llvm/Support/JSON.h"

namespace covpath::report {

inline constexpr int jsonFormatVersion = 1;

/// Writes one document: an object that starts with its `format_version`.
inline void writeDocument(raw_ostream &out,
                          function_ref<void(llvm::json::OStream &)> fields) {
  llvm::json::OStream json(out);
  json.object([&] {
    json.attribute("format_version", jsonFormatVersion);
    fields(json);
  });
  out << '\n';
}

/// A value that is not known is null.
inline llvm::json::Value textOrNull(StringRef text) {
  return text.empty() ? llvm::json::Value(nullptr) : validUtf8(text);
}
inline llvm::json::Value numberOrNull(uint32_t number) {
  return number == 0 ? llvm::json::Value(nullptr) : number;
}

/// Writes `millionths` / 1,000,000 exactly, which a double would not.
inline void writeMillionths(llvm::json::OStream &json, StringRef key,
                            std::optional<uint64_t> millionths) {
  json.attributeBegin(key);
  json.rawValue(millionths ? decimalOfMillionths(*millionths) : "null");
  json.attributeEnd();
}

inline void writeTotals(llvm::json::OStream &json, const Totals &totals,
                        StringRef key = "totals") {
  json.attributeObject(key, [&] {
    json.attribute("requirements", totals.requirements());
    json.attribute("covered", totals.covered);
    json.attribute("infeasible", totals.infeasible);
    json.attribute("excluded", totals.excluded);
    json.attribute("open", totals.open);
  });
}

/// Writes `"key": [...]`, calling `write` for each element.
template <typename Range, typename Write>
void writeList(llvm::json::OStream &json, StringRef key, const Range &range,
               Write write) {
  json.attributeArray(key, [&] {
    for (const auto &element : range)
      write(element);
  });
}

/// Likewise, with `write` giving the fields of an object.
template <typename Range, typename Write>
void writeObjects(llvm::json::OStream &json, StringRef key, const Range &range,
                  Write write) {
  writeList(json, key, range,
            [&](const auto &element) { json.object([&] { write(element); }); });
}

template <typename Range>
void writeIds(llvm::json::OStream &json, StringRef key, const Range &ids) {
  writeList(json, key, ids,
            [&](auto id) { json.value(static_cast<uint32_t>(id)); });
}

/// Writes a requirement's `path`, and the fields that say more of a def-use
/// pair or of a part of a decision.
void writePath(llvm::json::OStream &json, const Requirement &requirement);
/// Writes its `status` and `tests`, and why it has that status.
void writeVerdict(llvm::json::OStream &json, const Requirement &requirement,
                  const suite::Tests &tests);
void writeCondition(llvm::json::OStream &json,
                    const Decision::Condition &condition);

template <typename Range>
void writeTexts(llvm::json::OStream &json, StringRef key, const Range &texts) {
  writeList(json, key, texts,
            [&](StringRef text) { json.value(validUtf8(text)); });
}

} // namespace covpath::report
