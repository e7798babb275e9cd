# A script: writes OUTPUT, the C++ source that holds the FILES of html/Assets.h.

set(entries "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  file(SIZE ${file} size)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"html/Assets.h\"

std::span<const covpath::html::Asset> covpath::html::assets() {
  static constexpr Asset all[] = {
${entries}  };
  return all;
}
")
