# Builds Rubble on conda-forge's libraries. See docs/install.md.
name: rubble
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - assimp>=6
  - cgal-cpp>=6
  - cli11
  - draco
  - icu
  - libboost-devel
  - libjpeg-turbo
  - libpng
  - libwebp-base
  - meshoptimizer>=1
  - minizip
  - mlpack>=4.6  # Only for its copy of the stb image headers, which have no package of their own.
  - nlohmann_json
  - pugixml
  - tbb-devel
  - voro
  - xxhash
  - zlib
