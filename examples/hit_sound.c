/* SPDX-License-Identifier: MIT
 * Opens a bundle with the loader alone, and prints what a triangle of each part is made of and sounds like. */
#include <rubble/bundle.h>
#include <stdio.h>
#include <stdlib.h>

static void* read_file(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  if (!file) return NULL;
  const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void* bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
  if (bytes) *size = fread(bytes, 1, (size_t)length, file);
  fclose(file);
  return bytes;
}

static void print_hits(const rubble_bundle* bundle, uint32_t triangle) {
  for (uint32_t part = 0; part < bundle->parts.count; ++part) {
    rubble_hit hit;
    if (rubble_part_hit(bundle, part, triangle, &hit) != RUBBLE_OK) continue; /* it has fewer triangles */
    printf("%s: submesh %u, material %s, sound %s\n",
           rubble_text(bundle, RUBBLE_ROW(rubble_part, bundle->parts, part)->name), (unsigned)hit.submesh,
           rubble_text(bundle, RUBBLE_ROW(rubble_material, bundle->materials, hit.material)->name),
           rubble_text(bundle, RUBBLE_ROW(rubble_sound, bundle->sounds, hit.sound)->name));
  }
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("Usage: hit_sound BUNDLE TRIANGLE\n", stderr);
    return 2;
  }
  size_t size = 0;
  void* bytes = read_file(argv[1], &size);
  if (!bytes) {
    perror(argv[1]);
    return 1;
  }
  rubble_bundle bundle; /* points into `bytes`, which must outlive it */
  const rubble_result result = rubble_open(&bundle, bytes, size);
  if (result == RUBBLE_OK)
    print_hits(&bundle, (uint32_t)strtoul(argv[2], NULL, 10));
  else
    fprintf(stderr, "%s: %s\n", argv[1], rubble_result_text(result));
  rubble_close(&bundle);
  free(bytes);
  return result != RUBBLE_OK;
}
