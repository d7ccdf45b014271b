# The runtime has no writable global, and needs the C library only for memory and maths.
# Names with two underscores first are the compiler's. Its maths functions are those that every C library must round alike.
execute_process(COMMAND ${NM} -P ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "rubble_open T")
  message(FATAL_ERROR "Cannot read the symbols of ${LIBRARY}")
endif()
string(REGEX MATCHALL "[^\n ]+ [UBbCDd][ \n]" outside "${symbols}")
list(FILTER outside EXCLUDE REGEX "^(__|_GLOBAL_OFFSET|\\.L|\\$)")
list(FILTER outside EXCLUDE REGEX "^(rbl_[a-z_]+|rubble_[a-z_]+|malloc|free|mem(set|cpy|cmp|move)|(sqrt|ceil|floor|l?round|fabs|fmin)f?) U")
if(outside)
  message(FATAL_ERROR "The runtime uses ${outside}")
endif()
