/* The layout of Stubs.S. */

#pragma once

#define COVPATH_STUB_COUNT 1024
#define COVPATH_STUB_SIZE 16
