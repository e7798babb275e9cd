// Stores a struct as the sequence of its fields. A number is LEB128, and a
// string or a list is its length followed by its elements.

#pragma once

#include "format/Files.h"

#include "llvm/Support/LEB128.h"

#include <limits>
#include <string>
#include <vector>

namespace covpath::format {

class FieldWriter {
public:
  explicit FieldWriter(std::string &bytes) : out(bytes) {}

  void operator()(const auto &...fields) { (write(fields), ...); }

private:
  void write(const std::string &text) {
    write(text.size());
    out << text;
  }
  template <typename T> void write(const std::vector<T> &list) {
    write(list.size());
    for (const T &element : list)
      write(element);
  }
  template <typename T> void write(const T &value) {
    if constexpr (std::is_class_v<T>)
      T::fields(value, *this);
    else
      llvm::encodeULEB128(static_cast<uint64_t>(value), out);
  }

  llvm::raw_string_ostream out;
};

/// After a fault it reads only zeros.
class FieldReader {
public:
  explicit FieldReader(llvm::StringRef bytes) : rest(bytes) {}

  void operator()(auto &...fields) { (read(fields), ...); }
  bool readAll() const { return !failed && rest.empty(); }

private:
  uint64_t number(uint64_t most) {
    unsigned size = 0;
    const char *error = nullptr;
    uint64_t value =
        failed ? 0
               : llvm::decodeULEB128(rest.bytes_begin(), &size,
                                     rest.take_front(maxNumberSize).bytes_end(),
                                     &error);
    failed |= error != nullptr || value > most;
    rest = rest.substr(size);
    return failed ? 0 : value;
  }
  void read(std::string &text) {
    size_t size = number(rest.size());
    failed |= size > rest.size();
    text = rest.take_front(size);
    rest = rest.substr(size);
  }
  /// It grows only as elements arrive, so a forged count allocates nothing.
  template <typename T> void read(std::vector<T> &list) {
    list.clear();
    for (size_t count = number(rest.size()); count > 0 && !failed; --count)
      read(list.emplace_back());
  }
  template <typename T> void read(T &value) {
    if constexpr (std::is_class_v<T>)
      T::fields(value, *this);
    else if constexpr (std::is_enum_v<T>)
      value = static_cast<T>(number(static_cast<uint64_t>(T::Last)));
    else
      value = static_cast<T>(number(std::numeric_limits<T>::max()));
  }

  llvm::StringRef rest;
  bool failed = false;
};

} // namespace covpath::format
