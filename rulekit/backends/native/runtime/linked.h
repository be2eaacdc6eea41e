/* How a library of parts reaches the rules, which lie in the stepping library. */

typedef struct {
    int64_t (*step)(Machine *), (*play_at_random)(Machine *), (*enter)(Machine *, int, int64_t, int64_t);
} Rules;

#ifdef STEPPING_MAIN
static int64_t stepping_main(Machine *g) { return STEPPING_MAIN(g); }
static int64_t fast_main(Machine *g) { return FAST_MAIN(g); }
EXPORT const Rules rk_rules = {stepping_main, fast_main, enter};
#else
static Rules linked; /* set when the library is loaded */
EXPORT void rk_link(const Rules *rules) { linked = *rules; }
#define STEPPING_MAIN(g) linked.step(g)
INLINE int64_t enter(Machine *g, int entry, int64_t a, int64_t b) { return linked.enter(g, entry, a, b); }
#endif
