#include "postage.h"

#include <stdexcept>

int postage(int grams, bool abroad, bool express) {
  if (grams <= 0)
    throw std::invalid_argument("a parcel must weigh something");
  int cents = 300;
  for (int left = grams; left > 1000; left -= 1000)
    cents += 150;
  if (abroad)
    cents *= 2;
  if (express)
    cents += 500;
  return cents;
}
