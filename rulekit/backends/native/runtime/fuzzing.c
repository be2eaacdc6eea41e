/* Random games that check the invariants at every pause, and note what they reach. Needs the stepping functions.
 * testing/fuzzing.py plays the same games in Python. */

typedef struct {
    int64_t games, work, troubles; /* the most of each on entry; how many there were on return */
    int64_t invariants, watch;     /* the entry, or -1 if there are none; whether to watch for cards */
    int64_t covered_at, marks;     /* the offset of the coverage flags in Beside, and their number */
} Fuzzing;

static int pick_at_random(Machine *g) {
    if (g->status == CHOICE) return g->options[below(&g->streams[g->player], g->count)];
    int64_t total = 0;
    for (int i = 0; i < g->count; i++) total += g->weights[i];
    int place = 0;
    for (int64_t rest = below(&g->streams[0], total); (rest -= g->weights[place]) >= 0;) place++;
    return g->options[place];
}

/* The third value of a move is its card. `cards` has, for each site that moves, where its deck's flags start. */
static void note_cards(Machine *g, const int32_t *cards, uint8_t *flags) {
    for (int64_t at = 0; at < g->events_used; at += 2 + g->events[at + 1])
        if (cards[g->events[at]] >= 0) flags[cards[g->events[at]] + g->events[at + 4] - 1] = 1;
    g->events_used = 0;
}

/* Gives 0 if there is no memory for it. */
EXPORT int rk_fuzz(uint64_t seed, int64_t first, Fuzzing *fuzzing, const int32_t *cards, uint8_t *flags, int64_t *troubles) {
    Machine *g = calloc(1, sizeof *g);
    if (!g) return 0;
    g->manual = 1, g->watch = (int32_t)fuzzing->watch;
    const uint8_t *covered = (const uint8_t *)&g->b + fuzzing->covered_at;
    int64_t games = 0, work = 0, found = 0, ignored;
    for (; games < fuzzing->games && work < fuzzing->work && found < fuzzing->troubles; games++) {
        seed_streams(g, seed, first + games);
        int64_t steps = 0;
        int status = begin(g);
        for (;; steps++) {
            note_cards(g, cards, flags);
            if (status != FAULT && fuzzing->invariants >= 0 && !call(g, (int)fuzzing->invariants, 0, 0, &ignored))
                status = FAULT;
            if (status > CHANCE) break;
            status = resume(g, pick_at_random(g));
        }
        for (int64_t i = 0; i < fuzzing->marks; i++) flags[i] |= covered[i];
        work += 1 + steps + COUNTERS(g)[TURNS];
        if (status == OVER) continue;
        int64_t *row = troubles + 3 * found++;
        row[0] = first + games, row[1] = status == FAULT ? g->fault_site : -1, row[2] = steps;
    }
    fuzzing->games = games, fuzzing->work = work, fuzzing->troubles = found;
    const int sound = !g->out_of_memory;
    free(g->events);
    free(g);
    return sound;
}
