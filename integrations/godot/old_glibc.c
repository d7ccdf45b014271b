/* SPDX-License-Identifier: MIT
 * Lets the Linux library load where glibc is older than the one that it was built with. */

/* The C++ library skips atomic operations while this is set, and glibc has it only from 2.32. Zero is always safe. */
__attribute__((visibility("hidden"))) char __libc_single_threaded = 0; /* NOLINT(bugprone-reserved-identifier) */
