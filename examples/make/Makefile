# A Makefile project whose tests are the lines of tests.txt.
#
#   make report
#   make prune

CC = clang
COVPATH := $(shell pkg-config --variable=command covpath)
COVPATH_FLAGS := $(shell pkg-config --cflags covpath)

leap: leap.c
	$(CC) $(CFLAGS) leap.c -o $@

# The measured program stays apart from the plain one.
leap-measured: leap.c
	$(CC) $(CFLAGS) $(COVPATH_FLAGS) leap.c -o $@

record: leap-measured
	LEAP=./leap-measured $(COVPATH) run --commands tests.txt

report prune: record
	$(COVPATH) $@

clean:
	rm -rf leap leap-measured covpath-out

.PHONY: clean prune record report
