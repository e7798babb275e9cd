// The answer to a query as text, as JSON and as a drawing.

#pragma once

#include "query/Saved.h"

namespace covpath::query {

void writeText(raw_ostream &out, const Subject &subject, const Answer &answer);
/// The fields of an object.
void writeFields(llvm::json::OStream &json, const Subject &subject,
                 const Answer &answer);
std::string dotOf(const Subject &subject, const Answer &answer);

/// Which tests satisfy each of some saved queries.
using Traced = std::vector<std::pair<SavedQuery, Recorded>>;
void writeText(raw_ostream &out, const Subject &subject, const Traced &traced);
void writeFields(llvm::json::OStream &json, const Subject &subject,
                 const Traced &traced);

} // namespace covpath::query
