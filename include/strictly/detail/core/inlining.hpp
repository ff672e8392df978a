#pragma once

// For a hot loop made of many small functions: STRICTLY_FLATTEN inlines all that a function calls, except
// what is marked STRICTLY_NOINLINE because it is rare. Clang flattens one level only, so what lies deeper and
// is hot is marked STRICTLY_INLINE.
#define STRICTLY_FLATTEN [[gnu::flatten]]
#define STRICTLY_INLINE [[gnu::always_inline]]
#define STRICTLY_NOINLINE [[gnu::noinline]]

// Marks what runs once, or only after an error. It is optimised for size, which also takes less time to
// build.
#define STRICTLY_COLD [[gnu::cold, gnu::noinline]]
