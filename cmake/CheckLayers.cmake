# Runs the file RULES, which has a line `check_layer(NAME VISIBLE...)` for each folder of ROOT.
cmake_policy(VERSION 3.22)

set(system_headers "sys/|mach|linux/|(unistd|fcntl|poll|spawn|signal|malloc|dirent|pthread|windows|io)\\.h|csignal")

function(check_layer layer)
  file(GLOB_RECURSE sources ${ROOT}/${layer}/*.cpp ${ROOT}/${layer}/*.h)
  foreach(source ${sources})
    file(STRINGS ${source} includes REGEX "^ *# *include")
    foreach(line ${includes})
      if(line MATCHES "<(${system_headers})" AND NOT layer STREQUAL "platform")
        message(SEND_ERROR "${source}: ${line}: calls to the operating system belong in src/platform")
      elseif(line MATCHES "[\"<](\\.\\./)*([a-z_]+)/")
        set(folder ${CMAKE_MATCH_2})
        if(IS_DIRECTORY ${ROOT}/${folder} AND NOT folder IN_LIST ARGV)
          message(SEND_ERROR "${source}: ${line}: src/${layer}/CMakeLists.txt does not link rubble_${folder}")
        endif()
      endif()
    endforeach()
  endforeach()
endfunction()

include(${RULES})
