// What the standard containers keep true.
// RUN: proofs %s
// RUN: proofs %s -std=c++17

#include <list>
#include <string>
#include <vector>

[[noreturn]] void reach();

void numbers(const std::vector<int> &all, std::vector<int> &more) {
  if (!all.empty() && all.size() == 0)
    reach(); // DEAD
  if (!all.empty())
    return;
  more.push_back(1);
  if (all.size() == 1)
    reach();
}
void linked(const std::list<int> &all) {
  if (all.empty() && all.size() > 0)
    reach(); // DEAD
}
void text(const std::string &all) {
  if (all.size() > 2 && all.empty())
    reach(); // DEAD
  if (all[0] == 'a' && all[0] == 'b')
    reach(); // DEAD
  if (all[0] == 'a' && all[1] == 'b')
    reach();
}
