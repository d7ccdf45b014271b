# SPDX-License-Identifier: MIT
add_executable(hit_sound hit_sound.c)
target_link_libraries(hit_sound PRIVATE rubble::runtime)

add_subdirectory(bullet)
