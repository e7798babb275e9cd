#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const { return 0; }
};
struct Circle : Shape {};
struct Square : Shape {
  int side = 1;
};
struct Entry {
  int key = 0;
};

inline int half(long number) { return number / 2; }
inline int total(const std::vector<Entry> &entries) { return entries.size(); }
