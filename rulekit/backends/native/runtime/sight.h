/* Telling positions apart as the chooser does. Needs policies.h. */

INLINE uint64_t stir(uint64_t hash, uint64_t word) {
    const unsigned __int128 product = (unsigned __int128)(hash ^ word) * GAMMA;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

/* A hash of what the chooser sees. Where there are secrets, the options may tell more. */
INLINE uint64_t sight(const Machine *g, const Plan *plan) {
    const unsigned char *bytes = (const unsigned char *)&g->p, *mask = plan->sights + (g->player - 1) * POSITION_BYTES;
    uint64_t hash = g->player * GAMMA;
    for (int at = 0; at < POSITION_BYTES; at += 8) {
        uint64_t word = 0, seen = 0;
        if (at + 8 <= POSITION_BYTES) memcpy(&word, bytes + at, 8), memcpy(&seen, mask + at, 8);
        else memcpy(&word, bytes + at, POSITION_BYTES % 8), memcpy(&seen, mask + at, POSITION_BYTES % 8);
        hash = stir(hash, HAS_SECRETS ? word & seen : word);
    }
    for (int i = 0; HAS_SECRETS && i < g->count; i++) hash = stir(hash, g->options[i]);
    return hash;
}
