// Runs jobs in parallel, as far as their ties allow.

#pragma once

#include "run/Launcher.h"

namespace covpath::run {

class Observer {
public:
  virtual ~Observer() = default;
  /// Whether a result's standard error is not to be a part of its output.
  virtual bool keepsErrorsApart() const { return false; }
  /// Called before any trace can carry the id.
  virtual void onStart(const format::Run &) {}
  /// An error ends the whole run.
  virtual Error onResult(const Result &result) = 0;
  /// Called each second in which nothing ends.
  virtual void onWait() {}
};

/// The jobs record into `folder`, which must be absolute. Fails as
/// `process::Interrupted`, once it has killed what was still running.
Error runJobs(ArrayRef<format::Job> jobs, const std::string &folder,
              size_t parallel, Observer &observer);

} // namespace covpath::run
