# The libraries of analyzer/, and which may use which.
#
# Each line gives a library's floor, its name, and the libraries that it uses,
# which must stand above it in this file. It may include their headers, and those
# of the libraries that they use. Any other #include fails the build.
macro(covpath_layers)
  covpath_layer(base     support)
  covpath_layer(base     logic     support)
  covpath_layer(base     process   support)
  covpath_layer(base     chat      process)
  covpath_layer(base     cover     process)
  covpath_layer(base     vcs       process)
  covpath_layer(base     http      support)

  covpath_layer(program  source    support)
  covpath_layer(program  store     support)
  covpath_layer(program  graph     source store)
  covpath_layer(program  suite     store)
  covpath_layer(program  ir        logic store)
  covpath_layer(program  coverage  graph suite)
  covpath_layer(program  mutants   graph)
  covpath_layer(program  scenario  coverage ir)
  covpath_layer(program  versions  graph ir)

  covpath_layer(output   report    coverage mutants)
  covpath_layer(output   draw      coverage process)
  covpath_layer(output   html      draw report)

  covpath_layer(features criteria  coverage)
  covpath_layer(features justify   report)
  covpath_layer(features run       process suite)
  covpath_layer(features changes   report run vcs versions)
  covpath_layer(features prove     process report scenario)
  covpath_layer(features prune     cover report run)
  covpath_layer(features mutate    report run)
  covpath_layer(features testgen   chat cover criteria report scenario versions)
  covpath_layer(features query     criteria draw http report scenario)

  # Folders within a library. A file may include only its own and earlier ones.
  set(COVPATH_STAGES_testgen data subject execute search select emit)
endmacro()

set(COVPATH_LONGEST_CHAIN 6)

# Adds NAME to COVPATH_LIBRARIES, and sets
#   COVPATH_FOLDER_<name>   where it lies in analyzer/
#   COVPATH_USES_<name>     the libraries that its line lists
#   COVPATH_REACH_<name>    itself, and all that it uses directly or not
macro(covpath_layer floor name)
  set(COVPATH_FOLDER_${name} ${floor}/${name})
  set(COVPATH_USES_${name} ${ARGN})
  set(COVPATH_REACH_${name} ${name})
  set(chain_${name} 1)
  foreach(used ${ARGN})
    if(NOT used IN_LIST COVPATH_LIBRARIES)
      message(FATAL_ERROR "${name} cannot use ${used}, which does not stand above it")
    endif()
    list(APPEND COVPATH_REACH_${name} ${COVPATH_REACH_${used}})
    if(chain_${used} GREATER_EQUAL chain_${name})
      math(EXPR chain_${name} "${chain_${used}} + 1")
    endif()
  endforeach()
  if(chain_${name} GREATER COVPATH_LONGEST_CHAIN)
    message(FATAL_ERROR "${name} makes a chain of more than ${COVPATH_LONGEST_CHAIN} libraries")
  endif()
  list(REMOVE_DUPLICATES COVPATH_REACH_${name})
  list(APPEND COVPATH_LIBRARIES ${name})
endmacro()

covpath_layers()
