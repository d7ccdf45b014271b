#include <rubble/bundle.h>
#include <stdio.h>

/* Prints the number of chunks in the bundle on standard input. */
int main(void) {
  static uint64_t bytes[1 << 17];
  rubble_bundle bundle;
  const rubble_result result = rubble_open(&bundle, bytes, fread(bytes, 1, sizeof bytes, stdin));
  printf("%u\n", (unsigned)bundle.chunks.count);
  rubble_close(&bundle);
  return result;
}
