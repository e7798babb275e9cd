// One source function is one function, unless its copies' graphs differ.
// RUN: measure %s 'graphs open' | %exactly
#include <string>
int sink;
struct Base {
  Base(int a) { sink += a; }
  virtual ~Base() { sink--; }
};
struct Middle : virtual Base {
  Middle(int a)
      : Base(a) {
    if (a)
      sink++;
  }
  ~Middle() override {
    if (sink > 100)
      sink++;
  }
};
struct Leaf : Middle {
  Leaf() : Base(0), Middle(0) {}
};

template <typename T> T larger(T a, T b) {
  T unused;
  if (a < b)
    return b;
  return a;
}
template <bool Checked> int divide(int a, int b) {
  if constexpr (Checked)
    if (b == 0)
      return 0;
  return a / b;
}
template <bool First> int either() {
  if constexpr (First)
    return 1;
  else
    return 2;
}
template <typename T> struct Box {
  bool operator<(const Box &other) const { return value ? true : false; }
  T value;
};
#define OVERLOADS int twin(int) { return 1; } int twin(long) { return 2; }
OVERLOADS
#define LAMBDAS [](int a) { return a ? 1 : 2; }(0), [](int a) { return a ? 1 : 2; }(1)
__attribute__((target_clones("avx2", "default"))) int cloned() { return 1; }

int main() {
  delete new Middle(1);
  sink = 1000;
  Leaf leaf;
  larger(1, 2), larger<std::string>("b", "a");
  auto neverCalled = &larger<double>;
  divide<true>(1, 0), divide<false>(1, 1);
  either<true>();
  auto other = &either<false>;
  Box<int>{0} < Box<int>{0}, Box<char>{1} < Box<char>{1};
  auto one = [] { return 1; }; auto two = [] { return 2; };
  auto pointer = +two;
  auto generic = [](auto a) { return a > 0 ? 1 : 2; };
  generic(0), generic(1.0), cloned(), LAMBDAS;
  return one() - twin(0);
}

// CHECK: Base::Base(int): 0. | complete
// CHECK-NEXT: Base::~Base(): 0. | complete
// CHECK-NEXT: Middle::Middle(int): 0(a)>1,2 1. 2. | complete
// CHECK-NEXT: Middle::~Middle(): 0(sink > 100)>1,2 1. 2. | complete
// CHECK-NEXT: Leaf::Leaf(): 0. | complete
// CHECK-NEXT: double larger<double>(double, double): 0(a < b)>1,2 1. 2. | complete
// CHECK-NEXT: int divide<false>(int, int): 0. | complete
// CHECK-NEXT: int divide<true>(int, int): 0(b == 0)>1,2 1. 2. | 0-2
// CHECK-NEXT: int either<false>(): 0. | 0
// CHECK-NEXT: int either<true>(): 0. | complete
// CHECK-NEXT: Box<char>::operator<(Box<char> const&) const: 0(value)>1,2 1>2 2. | complete
// CHECK-NEXT: twin(int): 0. | complete
// CHECK-NEXT: twin(long): 0. | 0
// CHECK-NEXT: cloned(): 0. | complete
// CHECK-NEXT: main: 0. | complete
// CHECK-NEXT: main::$_1::operator()() const: 0. | 0
// CHECK-NEXT: main::$_4::operator()() const: 0. | complete
// CHECK-NEXT: auto main::$_0::operator()<double>(double) const: 0(a > 0)>1,2 1>2 2. | complete
// CHECK-NEXT: main::$_2::operator()(int) const: 0(a != 0)>1,2 1>2 2. | 0-1 1-2
// CHECK-NEXT: main::$_3::operator()(int) const: 0(a != 0)>1,2 1>2 2. | 0-2
