// The memory through which covpath watches one trial. See format/Trial.h.

#pragma once

#include "format/Trial.h"
#include "support/Support.h"

namespace covpath::mutate {

/// At its end, any process that still has it dies at its next step.
class SharedPage {
public:
  static Expected<SharedPage> create();
  SharedPage(SharedPage &&other) noexcept
      : file(other.file), page(std::exchange(other.page, nullptr)) {}
  ~SharedPage();

  format::TrialPage *operator->() const { return page; }
  /// By which another process opens it.
  std::string path() const;
  ArrayRef<format::TrialNote> notes() const;

private:
  SharedPage(int file, format::TrialPage *page) : file(file), page(page) {}

  int file;
  format::TrialPage *page;
};

} // namespace covpath::mutate
