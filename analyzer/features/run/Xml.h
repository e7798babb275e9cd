// Reads the XML that test frameworks write.

#pragma once

#include "support/Support.h"

#include <map>

namespace covpath::run {

struct Element {
  std::string name, text;
  std::map<std::string, std::string> attributes;
  std::vector<Element> children;

  /// Empty if it is missing.
  StringRef operator[](const std::string &attribute) const;
  /// An attribute that is a number, times `scale`; 0 if it is not.
  uint64_t number(const std::string &attribute, double scale) const;
  /// The outermost elements of that name below this one, in order.
  std::vector<const Element *> all(StringRef wanted) const;
  /// The first of them, or an empty element.
  const Element &first(StringRef wanted) const;
};

/// Returns the root, which must have one of the names.
Expected<Element> parseXml(StringRef text,
                           std::initializer_list<StringRef> roots);

/// The failed assertions in a report of Catch2 or doctest, one on a line.
std::string failedAssertions(const Element &element);

} // namespace covpath::run
