// Reads the XML that test frameworks write.

#include "run/Xml.h"

#include "llvm/ADT/STLExtras.h"

#define BOOST_BIND_GLOBAL_PLACEHOLDERS
#include <boost/property_tree/xml_parser.hpp>
#include <cmath>
#include <sstream>

using namespace llvm;
namespace tree = boost::property_tree;

namespace covpath::run {
namespace {

Element convert(const std::string &name, const tree::ptree &node) {
  Element element{name, node.data()};
  for (const auto &[key, child] : node) {
    if (key != "<xmlattr>") {
      element.children.push_back(convert(key, child));
      continue;
    }
    for (const auto &[attribute, value] : child)
      element.attributes[attribute] = value.data();
  }
  return element;
}

} // namespace

StringRef Element::operator[](const std::string &attribute) const {
  auto found = attributes.find(attribute);
  return found == attributes.end() ? StringRef() : found->second;
}

uint64_t Element::number(const std::string &attribute, double scale) const {
  double value = 0;
  if ((*this)[attribute].getAsDouble(value) || !(value > 0 && value < 1e12))
    return 0;
  return std::llround(value * scale);
}

std::vector<const Element *> Element::all(StringRef wanted) const {
  std::vector<const Element *> found;
  for (const Element &child : children)
    if (child.name == wanted)
      found.push_back(&child);
    else
      append_range(found, child.all(wanted));
  return found;
}

const Element &Element::first(StringRef wanted) const {
  static const Element none;
  std::vector<const Element *> found = all(wanted);
  return found.empty() ? none : *found.front();
}

Expected<Element> parseXml(StringRef text,
                           std::initializer_list<StringRef> roots) {
  tree::ptree document;
  try {
    std::istringstream stream(text.str());
    tree::read_xml(stream, document, tree::xml_parser::no_comments);
  } catch (const tree::xml_parser_error &) {
    document.clear();
  }
  for (const auto &[name, node] : document)
    if (is_contained(roots, name))
      return convert(name, node);
  return failure("the program did not write a whole report");
}

std::string failedAssertions(const Element &element) {
  auto line = [&](StringRef text) {
    return fmt::format("{}:{}: {}\n", element["filename"], element["line"],
                       text.trim());
  };
  auto textOf = [&](StringRef child) {
    return StringRef(element.first(child).text).trim();
  };
  if (element.name == "Expression" && element["success"] == "false")
    return line(fmt::format("{}({}) failed: {} {}", element["type"],
                            textOf("Original"), textOf("Expanded"),
                            textOf("Exception")));
  if (is_contained({"Exception", "Failure", "FatalErrorCondition"},
                   StringRef(element.name)))
    return element["filename"].empty()
               ? StringRef(element.text).trim().str() + "\n"
               : line(element.text);
  if (element.name == "Message" && element["type"].contains("ERROR"))
    return line(textOf("Text"));
  std::string lines;
  for (const Element &child : element.children)
    lines += failedAssertions(child);
  return lines;
}

} // namespace covpath::run
