// A file of named queries, one for each requirement that tests must be traced
// to.

#pragma once

#include "query/Answer.h"

namespace covpath::query {

struct SavedQuery {
  std::string name;
  Query query;
};

/// With `only`, it leaves out the queries about other functions.
Expected<std::vector<SavedQuery>>
readQueries(const Subject &subject, const std::string &path,
            std::optional<FunctionId> only = std::nullopt);

/// Adds it at the end of the file, with its points anchored by their text. The
/// name must be new.
Error saveQuery(const graph::Project &project, const std::string &path,
                StringRef name, const Query &query);

} // namespace covpath::query
