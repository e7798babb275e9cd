// The memory through which covpath watches one trial.

#include "mutate/SharedPage.h"

#include <sys/mman.h>
#include <unistd.h>

namespace covpath::mutate {

Expected<SharedPage> SharedPage::create() {
  constexpr size_t size = sizeof(format::TrialPage);
  int file = memfd_create("covpath-trial", MFD_CLOEXEC);
  void *memory = file < 0 || ftruncate(file, size) != 0
                     ? MAP_FAILED
                     : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_NORESERVE, file, 0);
  if (memory == MAP_FAILED) {
    Error error =
        failure("cannot share memory with the tests: {}", strerror(errno));
    close(file);
    return error;
  }
  auto *page = static_cast<format::TrialPage *>(memory);
  page->version = format::trialVersion;
  return SharedPage(file, page);
}

SharedPage::~SharedPage() {
  if (!page)
    return;
  page->stepsLeft = INT64_MIN / 2;
  munmap(page, sizeof(*page));
  close(file);
}

std::string SharedPage::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), file);
}

ArrayRef<format::TrialNote> SharedPage::notes() const {
  return ArrayRef(page->notes).take_front(page->noteCount);
}

} // namespace covpath::mutate
