# Run by `cpack`. Another processor's runtime would make the package depend on
# that processor's libc.

foreach(processor IN LISTS CPACK_COVPATH_CROSS_PROCESSORS)
  file(REMOVE_RECURSE ${CPACK_TEMPORARY_DIRECTORY}/usr/lib/covpath/${processor})
endforeach()
