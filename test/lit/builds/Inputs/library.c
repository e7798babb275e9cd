#include "shared.h"

int scale(int value) { return clamp(value * 2); }
int unused(void) { return 1; }
