/* Arithmetic and memory for the learner. Before this stands VECTOR_BITS: 512 for AVX-512, 256 for AVX2, or 0.
 *
 * A seed must give the same net and the same games with and without vector instructions. So sums keep one order, no
 * product is fused with a sum, and the maths library gives only sqrt. */

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define INLINE static inline __attribute__((always_inline, unused))
#define EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)

enum { CHOICE, CHANCE, OVER, UNFINISHED, FAULT }; /* as in core.h */
enum { LANES = VECTOR_BITS == 512 ? 16 : 8, MOST_PLAYERS = 32 };

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4)));

/* Macros, since a vector that is passed to a function would need the instructions that may be missing. */
#define ALL(x) ((Floats){0} + (x))
#define WHERE(test, a, b) ((Floats)(((test) & (Ints)(a)) | (~(test) & (Ints)(b))))

/* The sum of 16 numbers, by halves. */
INLINE float total_of(const Floats *sixteen) {
    typedef float Eight __attribute__((vector_size(32), aligned(4), may_alias));
    typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));
    const Eight eight = ((const Eight *)sixteen)[0] + ((const Eight *)sixteen)[1];
    const Four four = ((const Four *)&eight)[0] + ((const Four *)&eight)[1];
    return (four[0] + four[2]) + (four[1] + four[3]);
}

INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

INLINE void *at_cache_line(void *block) { return (void *)(((uintptr_t)block + 63) / 64 * 64); }

/* e to the power of x, for x <= 0, to four digits. */
INLINE float falling_exp(float x) {
    if (!(x > -40)) return 0;
    const float twos = x * 1.44269504f;
    const int whole = (int)(twos - 0.5f);
    const float r = (twos - whole) * 0.69314718f;
    const union { int32_t bits; float value; } power = {(whole + 127) << 23};
    return power.value * (1 + r * (1 + r * (0.5f + r * (1 / 6.f + r * (1 / 24.f)))));
}

/* The next number of a stream, as `below` in core.h draws it. */
INLINE uint64_t draw(uint64_t *stream) {
    const uint64_t state = *stream += 0xa0761d6478bd642fu;
    const unsigned __int128 product = (unsigned __int128)state * (state ^ 0xe7037ed1a0b428dbu);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

INLINE int64_t below(uint64_t *stream, int64_t bound) { return (int64_t)((unsigned __int128)draw(stream) * bound >> 64); }
INLINE float fraction(uint64_t *stream) { return (float)(draw(stream) >> 40) / (1 << 24); }

/* A growing array. `RESERVE` makes room for some more items, and is false if there is no memory. */
#define LIST(type) struct { type *items; int64_t used, room; }
#define RESERVE(list, more) \
    ((list).used + (more) <= (list).room || grow(&(list).items, &(list).room, (list).used + (more), sizeof *(list).items))

static int grow(void *items, int64_t *room, int64_t wanted, size_t size) {
    void *grown;
    memcpy(&grown, items, sizeof grown);
    if (!(grown = realloc(grown, 2 * wanted * size))) return 0;
    memcpy(items, &grown, sizeof grown), *room = 2 * wanted;
    return 1;
}
