# The processors, each with the flags that its runtime needs. Those keep it from
# using vector registers or a register that its host may have reserved, and from
# calling the compiler's library.
set(COVPATH_PROCESSORS x86_64 aarch64)
set(COVPATH_FLAGS_x86_64 -mno-sse -mno-mmx)
set(COVPATH_FLAGS_aarch64
  -mgeneral-regs-only -ffixed-x18 -mno-outline-atomics -mbranch-protection=standard)
