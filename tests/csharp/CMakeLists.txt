# Tests the binding under Mono and under .NET, whichever are found. The first test of each compiles the others.
if(RUBBLE_SANITIZERS)
  return()
endif()
option(RUBBLE_REQUIRE_CSHARP "Fail, and do not skip the C# binding's tests, if no C# compiler is found" OFF)
find_program(RUBBLE_MCS mcs)
find_program(RUBBLE_MONO mono)
find_program(RUBBLE_DOTNET dotnet)
if(RUBBLE_DOTNET)
  execute_process(COMMAND ${RUBBLE_DOTNET} --list-sdks OUTPUT_VARIABLE sdks ERROR_QUIET)
  string(REGEX MATCH "(^|\n)([89]|[1-9][0-9])\\." has_dotnet_sdk "${sdks}")
endif()
if(NOT (RUBBLE_MCS AND RUBBLE_MONO) AND NOT has_dotnet_sdk)
  if(RUBBLE_REQUIRE_CSHARP)
    message(FATAL_ERROR "RUBBLE_REQUIRE_CSHARP is on, and neither mcs nor a .NET SDK from 8 on is on PATH")
  endif()
  message(STATUS "Neither mcs nor a .NET SDK from 8 on is on PATH, so the C# binding is not tested")
  return()
endif()

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(include ${PROJECT_SOURCE_DIR}/src/runtime/include)
set(fixtures ${PROJECT_SOURCE_DIR}/tests/fixtures)
set(house ${fixtures}/v2/house.rubble)
set(baked ${here}/cottage.rubble)
function(bake name asset)
  add_test(NAME CSharp.Bakes.${name}
           COMMAND rubble bake ${PROJECT_SOURCE_DIR}/test_assets/${asset}.glb --force -o ${here}/${name}.rubble ${ARGN})
  set_tests_properties(CSharp.Bakes.${name} PROPERTIES FIXTURES_SETUP csharp)
endfunction()
bake(cottage cottage --preset building --bullet)
bake(wall wall --preset wall --chunks 60 --bullet)
bake(crate submeshes --preset prop --scale 0.3)

# The runtime under the name that the binding loads. It is built even where this folder is otherwise left out.
get_target_property(runtime_sources rubble_runtime SOURCES)
add_library(rubble_runtime_for_csharp SHARED ${runtime_sources})
set_target_properties(rubble_runtime_for_csharp PROPERTIES OUTPUT_NAME rubble_runtime EXCLUDE_FROM_ALL OFF
                                                           C_VISIBILITY_PRESET hidden DEFINE_SYMBOL RUBBLE_EXPORTS)
target_compile_definitions(rubble_runtime_for_csharp PRIVATE RUBBLE_SHARED)
target_compile_options(rubble_runtime_for_csharp PRIVATE -O0)
target_include_directories(rubble_runtime_for_csharp PRIVATE ${include})
target_link_libraries(rubble_runtime_for_csharp PRIVATE m)

# One test of Program.cs, run by the command in `run` on the `host` that the caller has set.
function(add_case name)
  add_test(NAME CSharp.${host}.${name} COMMAND ${run} ${name} ${ARGN} WORKING_DIRECTORY ${here}/${host})
  set_tests_properties(CSharp.${host}.${name} PROPERTIES FIXTURES_REQUIRED "csharp;csharp_${host}"
                       ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${here})
endfunction()

# The arguments after `run` are the command that compiles.
function(add_cases host run)
  file(MAKE_DIRECTORY ${here}/${host})
  add_test(NAME CSharp.${host}.Compiles COMMAND ${ARGN})
  set_tests_properties(CSharp.${host}.Compiles PROPERTIES FIXTURES_SETUP csharp_${host})
  add_case(EveryStructHasTheLayoutOfItsHeader ${CMAKE_C_COMPILER} ${include})
  add_case(EveryConstantHasTheValueOfItsHeader ${CMAKE_C_COMPILER} ${include})
  add_case(EveryCallHasTheSignatureOfItsHeader ${include})
  add_case(PlaysADemolitionAsCDoes $<TARGET_FILE:demolition> ${baked} ${fixtures}/v1/building.rubble ${house})
  add_case(AStepMakesNoGarbage ${baked})
  add_case(LongerRowsOfALaterRubbleAreRead)
  foreach(name AnInstanceOutlivesItsBundle ASpanOutlivesItsBundle MemoryIsFreedWithOrWithoutDispose
               UseAfterDisposeThrows BadInputNamesItsCause AnArenaRunsOutAndChangesNothing WhatALevelThrowsComesOutOfAdvance)
    add_case(${name} ${house})
  endforeach()
  foreach(name UnityMeshesFaceOutAndHaveTangents UnityChunksLeaveTheirHoleAndLandOnTheFloor UnityScaleStretchesAndMirrors
               UnityPiecesHoldEachOtherUp UnityLevelHoldsAndShields UnityTankDrivesThrough UnityShardsKeepTheirCarriersVelocity
               UnityBodiesMoveAsTheOwnerSays UnityDebrisShrinksAndGoes UnityBadPlacementIsLoggedAndTheRestPlaysOn
               UnityBulletsKnockOutChips)
    add_case(${name} ${here}/wall.rubble)
  endforeach()
  add_case(AnIntactTierOpensTheRestWhenItIsHit ${here}/wall.rubble)
  add_case(UnityPropIsOneMeshUntilItBreaks ${here}/crate.rubble)
  add_case(UnityMeshesHaveTheirColours ${house})
endfunction()

if(RUBBLE_MCS AND RUBBLE_MONO)
  file(GLOB sources CONFIGURE_DEPENDS *.cs stand_ins/*.cs ${PROJECT_SOURCE_DIR}/integrations/csharp/Runtime/*.cs
       ${PROJECT_SOURCE_DIR}/integrations/csharp/Unity/*.cs)
  add_cases(Mono "${RUBBLE_MONO};Tests.exe"
            ${RUBBLE_MCS} -warnaserror -optimize -out:${here}/Mono/Tests.exe ${sources})
endif()
if(has_dotnet_sdk)
  add_cases(Dotnet "${RUBBLE_DOTNET};bin/Tests/release/Tests.dll"
            ${CMAKE_COMMAND} -E env DOTNET_CLI_TELEMETRY_OPTOUT=1 ${RUBBLE_DOTNET} build --nologo -c Release
            -warnaserror --disable-build-servers --artifacts-path ${here}/Dotnet
            ${CMAKE_CURRENT_SOURCE_DIR}/Tests.csproj)
endif()
