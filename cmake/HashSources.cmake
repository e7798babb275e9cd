# A script: writes OUTPUT, the C++ source that defines `prove::revision` as a hash
# of the FILES and of SALT.

set(hash "${SALT}")
foreach(file IN LISTS FILES)
  file(SHA256 ${file} own)
  string(SHA256 hash "${hash}${own}")
endforeach()
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUTPUT} "#include \"prove/Revision.h\"

const uint64_t covpath::prove::revision = 0x${hash}U;
")
