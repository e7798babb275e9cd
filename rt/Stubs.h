/* The layout of Stubs.S. */

#ifndef COVPATH_RT_STUBS_H
#define COVPATH_RT_STUBS_H

#define COVPATH_STUB_COUNT 1024
#define COVPATH_STUB_SIZE 16

#endif
