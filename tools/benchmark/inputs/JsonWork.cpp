// Builds, prints, parses and compares documents with nlohmann's JSON library.

#include <nlohmann/json.hpp>

#include <iostream>

namespace {

using nlohmann::json;

json document(int seed) {
  json items = json::array();
  for (int item = 0; item < 400; ++item)
    items.push_back({{"id", item * seed % 1000},
                     {"name", "item \t" + std::to_string(item)},
                     {"tags", {"red", nullptr, {{"weight", item / 8.0}}}}});
  return items;
}

} // namespace

int main() {
  size_t sum = 0;
  json last;
  for (int round = 0; round < 200; ++round) {
    json next = json::parse(document(round).dump(2));
    sum += json::diff(last, next).size() + next.flatten().size();
    last = json::from_cbor(json::to_cbor(next));
  }
  std::cout << sum << "\n";
}
