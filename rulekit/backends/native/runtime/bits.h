/* Bit sets, for optimised code. optimiser/bits.py says what each gives; those of one operand ignore the second.
 * A set is held in a signed number, like every value. */

INLINE int64_t bit_count(int64_t bits, int64_t unused) { return __builtin_popcountll(bits); }
INLINE int64_t lowest_bit(int64_t bits, int64_t last) { return __builtin_ctzll(bits | 1ULL << last); }
INLINE int64_t rotated(uint64_t bits, int64_t places) { return bits >> (places & 63) | bits << (-places & 63); }

INLINE int64_t low_bits(int64_t count, int64_t unused) {
#if defined(__BMI2__) && defined(__x86_64__)
    if (!__builtin_constant_p(count)) return __builtin_ia32_bzhi_di(-1, count);
#endif
    return count < 64 ? (1ULL << count) - 1 : ~0ULL;
}

/* `width` bits from a set of some words. They may run into the word after the set. */
INLINE int64_t bits_from(const uint64_t *set, uint64_t first, int width, int words) {
    const int place = first & 63;
    if (words > 1) set += first >> 6;
    const int spills = words > 1 && !(__builtin_constant_p(place) && place + width <= 64);
    return (set[0] >> place | (spills ? set[1] << 1 << (63 - place) : 0)) & low_bits(width, 0);
}

INLINE int64_t nth_bit(int64_t bits, int64_t place) {
#if defined(__BMI2__) && defined(__x86_64__)
    return __builtin_ctzll(__builtin_ia32_pdep_di((uint64_t)1 << place, bits));
#else
    while (place--) bits &= (uint64_t)bits - 1;
    return __builtin_ctzll(bits);
#endif
}

INLINE int64_t opaque(int64_t value, int64_t unused) {
    __asm__("" : "+r"(value));
    return value;
}

#define rarely(condition, unused) __builtin_expect(!!(condition), 0)
#define mostly(condition, unused) __builtin_expect(!!(condition), 1)

typedef int8_t Bytes __attribute__((vector_size(16)));

/* A bit for each of 16 bytes that are 0 or -1. */
INLINE uint64_t gather(Bytes truths) {
#ifdef __SSE2__
    typedef char Chars __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((Chars)truths);
#else
    const Bytes places = truths & (Bytes){1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
    uint64_t halves[2];
    memcpy(halves, &places, sizeof halves);
    return halves[0] * 0x0101010101010101u >> 56 | halves[1] * 0x0101010101010101u >> 56 << 8;
#endif
}

/* Few bytes more than are wanted: a wide load has to wait for any recent store that it overlaps. */
INLINE Bytes load_bytes(const int8_t *first, int wanted) {
    typedef uint32_t Quarters __attribute__((vector_size(16)));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    uint32_t quarter;
    uint64_t half;
    Bytes bytes;
    if (wanted <= 4) return memcpy(&quarter, first, 4), (Bytes)(Quarters){quarter};
    if (wanted <= 8) return memcpy(&half, first, 8), (Bytes)(Halves){half};
    return memcpy(&bytes, first, 16), bytes;
}

/* A scan reads up to SCAN_ROOM entries past the end of an array, so whatever holds one has that room after it. */
#define SCAN(name, sign)                                                     \
    INLINE int64_t name(const int8_t *first, int8_t value, int width) {      \
        uint64_t bits = 0;                                                   \
        _Pragma("GCC unroll 4") for (int at = 0; at < width; at += 16) {     \
            const Bytes bytes = load_bytes(first + at, width - at);          \
            bits |= gather((Bytes)(bytes sign (Bytes){0} + value)) << at;    \
        }                                                                    \
        return bits & low_bits(width, 0);                                    \
    }
SCAN(bytes_equal, ==)
SCAN(bytes_below, <)
SCAN(bytes_above, >)

INLINE int64_t ints_equal(const int32_t *first, int32_t value, int width) {
    uint64_t bits = 0;
#ifdef __SSE2__
    typedef int32_t Ints __attribute__((vector_size(16)));
    typedef int16_t Shorts __attribute__((vector_size(16)));
    _Pragma("GCC unroll 4") for (int at = 0; at < width; at += 16) {
        Ints a, b, c, d;
        memcpy(&a, first + at, 16), memcpy(&b, first + at + 4, 16), memcpy(&c, first + at + 8, 16), memcpy(&d, first + at + 12, 16);
        const Shorts low = __builtin_ia32_packssdw128(a == value, b == value), high = __builtin_ia32_packssdw128(c == value, d == value);
        bits |= gather((Bytes)__builtin_ia32_packsswb128(low, high)) << at;
    }
#else
    for (int at = 0; at < width; at++) bits |= (uint64_t)(first[at] == value) << at;
#endif
    return bits & low_bits(width, 0);
}
