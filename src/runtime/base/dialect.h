/* SPDX-License-Identifier: MIT
 * Lets the sources be compiled as C99 or as C++20, for builds that have only the one kind of file. */
#ifndef RUBBLE_DIALECT_H
#define RUBBLE_DIALECT_H

/* LITERAL(vec3){...} is a value of that struct. Its address cannot be taken. */
#ifdef __cplusplus
#define LITERAL(type) type
#else
#define LITERAL(type) (type)
#endif

/* A field that an initialiser leaves out is zero in both languages, but only C lets that pass in silence. */
#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

/* States an invariant, which only a build with RUBBLE_ASSERTIONS checks. It is never for what a caller or a file gives.
 */
#ifdef RUBBLE_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define RBL_ASSERT(condition) assert(condition)
#else
#define RBL_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
