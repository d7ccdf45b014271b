# SPDX-License-Identifier: MIT
# Has Godot write HEADER. FOUND is the Godot that CMake found, if any.
find_program(godot NAMES $ENV{GODOT} ${FOUND} godot godot4)
if(NOT godot)
  message(FATAL_ERROR "The add-on needs Godot 4.6 or later, as $GODOT or on PATH. On Debian: export GODOT=$(scripts/install-godot)")
endif()
execute_process(COMMAND ${godot} --headless --version OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9]+\\.[0-9]+" version "${version}")
if(version VERSION_LESS 4.6)
  message(FATAL_ERROR "The add-on needs Godot 4.6 or later, and ${godot} is ${version}")
endif()
get_filename_component(folder ${HEADER} DIRECTORY)
file(MAKE_DIRECTORY ${folder})
execute_process(COMMAND ${godot} --headless --dump-gdextension-interface WORKING_DIRECTORY ${folder} OUTPUT_QUIET
                COMMAND_ERROR_IS_FATAL ANY)
