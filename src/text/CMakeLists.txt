find_package(Boost CONFIG REQUIRED)

rubble_add_library(text PRIVATE Boost::headers)
