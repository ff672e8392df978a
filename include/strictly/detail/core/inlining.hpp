#pragma once

// For a hot loop made of many small functions: STRICTLY_FLATTEN inlines all that a function calls, except
// what is marked STRICTLY_NOINLINE because it is rare. Clang flattens one level only, so what lies deeper and
// is hot is marked STRICTLY_INLINE.
// STRICTLY_COLD marks what runs once or only on an error: it is built for size, which is also faster to
// build.
#if defined(__GNUC__)
#define STRICTLY_COLD [[gnu::cold, gnu::noinline]]
#define STRICTLY_FLATTEN [[gnu::flatten]]
#define STRICTLY_INLINE [[gnu::always_inline]]
#define STRICTLY_NOINLINE [[gnu::noinline]]
#else
#define STRICTLY_COLD
#define STRICTLY_FLATTEN
#define STRICTLY_INLINE
#define STRICTLY_NOINLINE
#endif
