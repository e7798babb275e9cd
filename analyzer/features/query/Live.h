// Serves the HTML report, and answers the queries that its page sends.
//
// The server's threads give the first answer, from the graph. The main thread
// does all the rest, since only it may start children. They meet in one job:
// the latest query.

#pragma once

#include "query/Resolver.h"

namespace covpath::query {

struct LiveSettings {
  uint16_t port;
  std::string site;        ///< The report's folder. It is read once.
  std::string queriesFile; ///< Where the page saves a query.
  std::string testsName;   ///< Of the file that it downloads.
  double seconds;          ///< For each query, unless the page asks for longer.
  /// Works ahead while there is no query. Returns whether it has more to do.
  std::function<bool(function_ref<bool()> isCancelled)> whileIdle;
  function_ref<void(StringRef address)> onReady;
};

/// Returns only if it cannot start.
Error serve(const Subject &subject, const Engines &engines,
            const LiveSettings &settings);

} // namespace covpath::query
