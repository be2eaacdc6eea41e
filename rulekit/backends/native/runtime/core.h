/* What every generated library shares. Before this stand the game's sizes, and its Position, Beside and Knowledge.
 * Nothing here or in generated code is a mutable global, so any number of threads can play at once. */

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline, unused))
#ifdef __clang__
#define COLD static __attribute__((noinline, optnone))
#else
#define COLD static __attribute__((noinline, optimize("O0")))
#endif

enum { CHOICE, CHANCE, OVER, UNFINISHED, FAULT };
enum { TURNS, ACTIONS, DECISIONS };
enum { SCAN_ROOM = 64 }; /* see bits.h */

/* stepper.py reads the fields up to `p` by their place. */
typedef struct {
    int32_t status, player, site, count;
    int32_t manual, watch, answer, resuming;
    int32_t paused;
    int32_t playout; /* calls made afresh run the code in which every seat plays at random */
    int32_t fault_site, out_of_memory;
    int64_t fault_values[4];
    int64_t *events, events_used, events_room;
    uint64_t streams[PLAYERS + 1]; /* chance, then each seat */
    _Alignas(8) Position p;
    _Alignas(8) Beside b;
    _Alignas(8) Knowledge k;
    _Alignas(8) int32_t weights[MOST_OUTCOMES];
    int32_t options[MOST_OPTIONS + 1];
    uint64_t sets[SET_WORDS + 1]; /* see emit/sets.py and emit/sums.py */
    int32_t scan_room[SCAN_ROOM];
} Machine;

INLINE uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

#define GAMMA 0x9e3779b97f4a7c15u

INLINE int64_t below(uint64_t *stream, int64_t bound) {
    const uint64_t state = *stream += 0xa0761d6478bd642fu;
    const unsigned __int128 product = (unsigned __int128)state * (state ^ 0xe7037ed1a0b428dbu);
    return (int64_t)((unsigned __int128)((uint64_t)(product >> 64) ^ (uint64_t)product) * (uint64_t)bound >> 64);
}

/* As `lot` in ir/expressions.py. */
#define MOST_LOT (((int64_t)1 << 61) - 1)
INLINE int64_t lot(uint64_t key, uint64_t action) {
    const uint64_t state = key + action * 0xa0761d6478bd642fu;
    const unsigned __int128 product = (unsigned __int128)state * (state ^ 0xe7037ed1a0b428dbu);
    return ((uint64_t)(product >> 64) ^ (uint64_t)product) & MOST_LOT;
}

/* The first index at which weights add up to more than `rest`. Blocks of them are summed with vector instructions. */
#define WEIGHTED(type, sum_type)                                             \
    static __attribute__((unused)) int64_t weighted_##type(const type *weights, int64_t width, int64_t rest) { \
        int64_t at = 0;                                                      \
        for (; at + 64 < width; at += 32) {                                  \
            sum_type sum = 0;                                                \
            for (int i = 0; i < 32; i++) sum += weights[at + i];             \
            if (rest < sum) break;                                           \
            rest -= sum;                                                     \
        }                                                                    \
        while ((rest -= weights[at]) >= 0) at++;                             \
        return at;                                                           \
    }
WEIGHTED(int8_t, int16_t)
WEIGHTED(int16_t, int32_t)
WEIGHTED(int32_t, int64_t)
WEIGHTED(int64_t, int64_t)

INLINE void seed_streams(Machine *g, uint64_t seed, uint64_t game) {
    uint64_t key = mix(mix(seed + GAMMA) + game * GAMMA);
    for (uint64_t i = 0; i <= PLAYERS; i++) g->streams[i] = mix(key + (i + 1) * GAMMA);
}

INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
INLINE int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
INLINE int64_t floor_modulo(int64_t a, int64_t b) { return a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0); }

/* What a function gives when the game has stopped in it. Its callers then do the same. */
#define HALTED INT64_MIN

INLINE void stop(Machine *g, int status) { g->status = status, g->count = 0; }

static __attribute__((noinline, cold, unused)) void fail(Machine *g, int site, int64_t a, int64_t b, int64_t c, int64_t d) {
    g->fault_site = site;
    g->fault_values[0] = a, g->fault_values[1] = b, g->fault_values[2] = c, g->fault_values[3] = d;
    stop(g, FAULT);
}

/* An event is its site, the number of its values, and those. */
static __attribute__((unused)) void emit(Machine *g, int site, int count, const int64_t *values) {
    if (g->events_used + count + 2 > g->events_room) {
        int64_t room = 2 * (g->events_room + count) + 256, *grown = realloc(g->events, room * sizeof *grown);
        if (!grown) {
            g->out_of_memory = 1;
            return;
        }
        g->events = grown, g->events_room = room;
    }
    g->events[g->events_used++] = site;
    g->events[g->events_used++] = count;
    for (int i = 0; i < count; i++) g->events[g->events_used++] = values[i];
}
