// Small types that every library of the analyzer uses.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/ErrorHandling.h"

#include <fmt/format.h>
#include <string>
#include <vector>

template <> struct fmt::formatter<llvm::StringRef> : formatter<string_view> {
  auto format(llvm::StringRef text, format_context &context) const {
    return formatter<string_view>::format({text.data(), text.size()}, context);
  }
};

/// States an invariant. Unlike `assert`, it is checked in every build, since a
/// crash does less harm than a wrong result.
#define COVPATH_ASSERT(condition, invariant)                                   \
  ((condition) ? void()                                                        \
               : llvm::report_fatal_error("covpath has a bug: " invariant))

/// Takes an `llvm::Error` or an `llvm::Expected`. If that has failed, it
/// returns the error from the enclosing function. Otherwise it stands for the
/// value.
#define COVPATH_TRY(...)                                                       \
  ({                                                                           \
    auto covpathResult = (__VA_ARGS__);                                        \
    if (llvm::Error covpathError = covpath::detail::errorOf(covpathResult))    \
      return covpathError;                                                     \
    covpath::detail::valueOf(covpathResult);                                   \
  })

namespace covpath {

using llvm::ArrayRef, llvm::MutableArrayRef, llvm::SmallVector, llvm::StringRef;
using llvm::Error, llvm::Expected, llvm::function_ref, llvm::raw_ostream;

namespace detail {
inline Error errorOf(Error &result) { return std::move(result); }
template <typename T> Error errorOf(Expected<T> &result) {
  return result.takeError();
}
inline void valueOf(Error &) {}
template <typename T> T valueOf(Expected<T> &result) {
  static_assert(!std::is_reference_v<T>,
                "A statement expression would copy it.");
  return std::move(*result);
}
} // namespace detail

/// What the user should know about a result. The libraries never print.
using Notes = std::vector<std::string>;

/// The message should name the file, the cause and the remedy.
template <typename... Arguments>
Error failure(fmt::format_string<Arguments...> message,
              Arguments &&...arguments) {
  return llvm::createStringError(
      llvm::inconvertibleErrorCode(),
      llvm::Twine(fmt::format(message, std::forward<Arguments>(arguments)...)));
}

/// A vector that only its own kind of id can index.
template <typename Id, typename T> class IdVector : public std::vector<T> {
public:
  using std::vector<T>::vector;

  T &operator[](Id id) { return this->data()[static_cast<size_t>(id)]; }
  const T &operator[](Id id) const {
    return this->data()[static_cast<size_t>(id)];
  }
  Id add(T element) {
    this->push_back(std::move(element));
    return static_cast<Id>(this->size() - 1);
  }
  std::vector<Id> ids() const {
    std::vector<Id> all(this->size());
    for (size_t i = 0; i < all.size(); ++i)
      all[i] = static_cast<Id>(i);
    return all;
  }
};

} // namespace covpath
