/* For a build that checks the compiler and the optimiser: each value must lie in the range that the IR claims. */

EXPORT int rk_false_claim; /* the line of the first that did not */
EXPORT int64_t rk_values;  /* how many were worked out, as a measure of work that needs no clock */

static __attribute__((noinline)) int64_t claimed(int64_t value, int64_t low, int64_t high, int line) {
    rk_values++;
    if (low <= value && value <= high) return value;
    if (!rk_false_claim) rk_false_claim = line;
    return value < low ? low : high;
}

#define CLAIMED(value, low, high) claimed(value, low, high, __LINE__)
