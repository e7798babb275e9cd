#include "shared.h"

int main(void) { return scale(5) + clamp(1) != 10; }
