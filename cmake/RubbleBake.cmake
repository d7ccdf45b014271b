# SPDX-License-Identifier: MIT
#
# rubble_bake(TARGET MODELS file... [BASE_DIRECTORY folder] [OUTPUT_DIRECTORY folder] [CONFIG file]
#             [OPTIONS flag...] [BUNDLES variable] [EXCLUDE_FROM_ALL])
#
# Adds TARGET, which bakes each model again when any file that it read has changed. See docs/install.md.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(_rubble_find_tool result)
  if(TARGET rubble::tool AND NOT RUBBLE_EXECUTABLE)
    set(${result} rubble::tool PARENT_SCOPE)
    return()
  endif()
  find_program(RUBBLE_EXECUTABLE rubble DOC "The baker that rubble_bake() runs")
  if(NOT RUBBLE_EXECUTABLE)
    message(FATAL_ERROR "rubble_bake: there is no rubble on PATH. Install it, or set RUBBLE_EXECUTABLE")
  endif()
  set(${result} "${RUBBLE_EXECUTABLE}" PARENT_SCOPE)
endfunction()

# A depfile cannot name a file that is not there yet, so CMake itself watches for new configuration files.
function(_rubble_find_configuration result model)
  set(places "${model}.rubble.json")
  set(folder "${model}")
  cmake_path(GET folder PARENT_PATH parent)
  while(NOT parent STREQUAL folder)
    set(folder "${parent}")
    cmake_path(APPEND folder rubble.json OUTPUT_VARIABLE place)
    list(APPEND places "${place}")
    cmake_path(GET folder PARENT_PATH parent)
  endwhile()
  file(GLOB found CONFIGURE_DEPENDS ${places})
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(rubble_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "EXCLUDE_FROM_ALL" "BASE_DIRECTORY;OUTPUT_DIRECTORY;CONFIG;BUNDLES"
                        "MODELS;OPTIONS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rubble_bake: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}. Models come after MODELS")
  elseif(NOT DEFINED ARG_MODELS)
    message(FATAL_ERROR "rubble_bake: ${target} has no MODELS")
  endif()
  _rubble_find_tool(tool)
  get_filename_component(base "${ARG_BASE_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  get_filename_component(output "${ARG_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  if(DEFINED ARG_CONFIG)
    cmake_path(ABSOLUTE_PATH ARG_CONFIG)
    list(APPEND ARG_OPTIONS --config "${ARG_CONFIG}")
  endif()

  set(bundles "")
  foreach(model IN LISTS ARG_MODELS)
    cmake_path(ABSOLUTE_PATH model NORMALIZE)
    cmake_path(RELATIVE_PATH model BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
    set(model_base "${base}")
    if(name MATCHES "^\\.\\./" OR name STREQUAL "")
      cmake_path(GET model FILENAME name)
      cmake_path(GET model PARENT_PATH model_base)
    endif()
    cmake_path(REPLACE_EXTENSION name LAST_ONLY .rubble OUTPUT_VARIABLE stem)
    set(bundle "${output}/${stem}")
    if(DEFINED "model_of_${bundle}")
      set(key "model_of_${bundle}")
      message(FATAL_ERROR "rubble_bake: ${${key}} and ${model} would both be baked to ${bundle}")
    endif()
    set("model_of_${bundle}" "${model}")

    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.rubble/${stem}.d")
    cmake_path(GET depfile PARENT_PATH depfile_folder)
    cmake_path(GET bundle PARENT_PATH bundle_folder)
    _rubble_find_configuration(configuration "${model}")
    # The build tool has already decided that the bundle is stale, and expects a new time stamp: hence --force.
    # The output is named by its folder, so that all models share one textures/.
    add_custom_command(
      OUTPUT "${bundle}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${bundle_folder}" "${depfile_folder}"
      COMMAND "${tool}" bake "${model}" --base "${model_base}" -o "${output}/" --depfile "${depfile}" --force
              ${ARG_OPTIONS}
      DEPENDS "${tool}" "${model}" ${configuration}
      DEPFILE "${depfile}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Baking ${name}"
      VERBATIM)
    list(APPEND bundles "${bundle}")
  endforeach()

  if(ARG_EXCLUDE_FROM_ALL)
    add_custom_target(${target} DEPENDS ${bundles})
  else()
    add_custom_target(${target} ALL DEPENDS ${bundles})
  endif()
  if(DEFINED ARG_BUNDLES)
    set(${ARG_BUNDLES} "${bundles}" PARENT_SCOPE)
  endif()
endfunction()

cmake_policy(POP)
