# What `cpack` needs to make a .deb. It goes under /usr, where clang finds a bare
# covpath.so.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The covpath developers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DropCrossRuntimes.cmake)
set(CPACK_COVPATH_CROSS_PROCESSORS ${COVPATH_CROSS_PROCESSORS})
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A plugin for clang and a command that show which paths through C and C++ code
its tests run, which paths can never run, and which tests add nothing.")

# Any clang that has a plugin will do. Where none is installed, apt takes the first.
list(TRANSFORM COVPATH_PLUGIN_VERSIONS PREPEND clang- OUTPUT_VARIABLE clangs)
list(JOIN clangs " | " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, git")

include(CPack)
