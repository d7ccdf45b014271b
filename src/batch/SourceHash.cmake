# Writes source_hash.h, with one hash of all the sources under ROOT.
file(GLOB_RECURSE sources ${ROOT}/*.cpp ${ROOT}/*.[ch])
foreach(source ${sources})
  file(SHA1 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
file(WRITE source_hash.h "#define RUBBLE_SOURCE_HASH \"${hash}\"\n")
