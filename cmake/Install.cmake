# What `cmake --install` copies. No file of it names the prefix, so it can move.

foreach(kind BINDIR LIBDIR INCLUDEDIR)
  file(RELATIVE_PATH COVPATH_${kind} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${kind}})
endforeach()
file(RELATIVE_PATH COVPATH_LIB_TO_PREFIX ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" COVPATH_LIB_TO_PREFIX ${COVPATH_LIB_TO_PREFIX})

install(TARGETS covpath covpath_rt covpath_rt_static)
install(TARGETS covpath_plugin covpath_mutants_plugin DESTINATION ${CMAKE_INSTALL_LIBDIR})
foreach(version IN LISTS COVPATH_PLUGIN_VERSIONS)
  install(TARGETS covpath_llvm_${version} DESTINATION ${CMAKE_INSTALL_LIBDIR}/covpath)
endforeach()
install(TARGETS covpath_harness_main covpath_confine DESTINATION ${CMAKE_INSTALL_LIBDIR}/covpath)
# As plain files, since the host's tools cannot strip them.
foreach(processor IN LISTS COVPATH_CROSS_PROCESSORS)
  install(FILES $<TARGET_FILE:covpath_rt_${processor}> $<TARGET_FILE:covpath_rt_${processor}_static>
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/covpath/${processor})
endforeach()
install(FILES rt/include/covpath.h TYPE INCLUDE)

install(FILES ${PROJECT_BINARY_DIR}/tools/covpath/covpath.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/tools/covpath/covpath.bash RENAME covpath
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES CONTRIBUTING.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE PATTERN covpath-out EXCLUDE)

set(package ${PROJECT_BINARY_DIR}/package)
include(CMakePackageConfigHelpers)
# Each release keeps what the earlier ones promised.
write_basic_package_version_file(${package}/covpathConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_file(cmake/package/covpathConfig.cmake.in ${package}/covpathConfig.cmake @ONLY)
install(FILES ${package}/covpathConfig.cmake ${package}/covpathConfigVersion.cmake
  cmake/package/CovpathFunctions.cmake cmake/package/RunPruned.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/covpath)
file(STRINGS rt/format/Abi.h line REGEX "attachSymbol")
string(REGEX MATCH "covpath_[a-z0-9_]+" COVPATH_ATTACH_SYMBOL "${line}")
configure_file(cmake/package/covpath.pc.in ${package}/covpath.pc @ONLY)
install(FILES ${package}/covpath.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
