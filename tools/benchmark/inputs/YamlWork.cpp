// Parses and emits a document with yaml-cpp, on as many threads as it is told.

#include <yaml-cpp/yaml.h>

#include <future>
#include <iostream>
#include <sstream>

namespace {

std::string document() {
  std::ostringstream text;
  for (int item = 0; item < 400; ++item)
    text << "- &item" << item << "\n  id: " << item * 7919 % 1000
         << " # a comment\n  name: \"item \\t" << item << "\"\n"
         << "  tags: [red, green, {weight: " << item / 8.0 << "}]\n"
         << "  note: |\n    two lines\n    of text\n"
         << "  link: *item" << item / 2 << "\n";
  return text.str();
}

size_t work(const std::string &text) {
  size_t sum = 0;
  for (int round = 0; round < 50; ++round) {
    const YAML::Node root = YAML::Load(text);
    for (const YAML::Node &item : root)
      sum += item["id"].as<size_t>() + item["tags"].size();
    sum += YAML::Dump(root).size();
  }
  return sum;
}

} // namespace

int main(int count, char **arguments) {
  std::vector<std::future<size_t>> sums(count > 1 ? std::stoi(arguments[1])
                                                  : 1);
  for (std::future<size_t> &sum : sums)
    sum = std::async(std::launch::async, work, document());
  for (std::future<size_t> &sum : sums)
    std::cout << sum.get() << "\n";
}
