# SPDX-License-Identifier: MIT
# Makes the folder STAGED hold the files of SOURCE and the built LIBRARY, and nothing that an earlier build left.
file(GLOB_RECURSE names RELATIVE ${STAGED} ${STAGED}/*)
foreach(name IN LISTS names)
  if(NOT EXISTS "${SOURCE}/${name}" AND NOT name STREQUAL "bin/${LIBRARY}")
    file(REMOVE "${STAGED}/${name}")
  endif()
endforeach()
# Unlike file(COPY), this does not go by times in whole seconds.
execute_process(COMMAND ${CMAKE_COMMAND} -E copy_directory ${SOURCE} ${STAGED} COMMAND_ERROR_IS_FATAL ANY)
