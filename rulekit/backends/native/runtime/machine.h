/* Playing one game step by step. Needs the stepping functions. */

INLINE int run(Machine *g) {
    g->paused = 0;
    STEPPING_MAIN(g);
    return g->status;
}

/* Sets up a new game and plays to its first pause. The streams, `manual` and `watch` stay as they are. */
static int begin(Machine *g) {
    g->p = FIRST_POSITION, g->b = FIRST_BESIDE;
    if (g->watch) g->k = FIRST_KNOWLEDGE;
    g->resuming = 0;
    return run(g);
}

/* Plays on with an option, which is not checked; or with -1, lists the options again. */
INLINE int resume(Machine *g, int answer) {
    g->answer = answer;
    g->resuming = 1;
    return run(g);
}

/* The option that random play picks, as `pick` in backends/random.py has it. */
INLINE int random_option(const Machine *g, uint64_t *stream) {
    const int draws = DRAWS(g->site), first = FIRST_DRAWN(g->site);
    if (draws < 0) return g->options[below(stream, g->count)];
    const int64_t key = below(stream, MOST_LOT + 1);
    int16_t order[MOST_DRAWS + 1];
    for (int i = 0; i < draws; i++) order[i] = (int16_t)i;
    for (int done = 0; done < draws; done++) {
        const int place = done + (int)((lot(key, done) >> 15) * (draws - done) >> 46);
        for (int i = 0; i < g->count; i++)
            if (g->options[i] == first + order[place]) return g->options[i];
        order[place] = order[done];
    }
    int best = g->options[0];
    for (int i = 1; i < g->count; i++)
        if (lot(key, g->options[i]) < lot(key, best)) best = g->options[i];
    return best;
}

/* Copies a machine, but not its events. */
INLINE void copy_machine(Machine *to, const Machine *from) {
    memcpy(to, from, from->watch ? offsetof(Machine, weights) : offsetof(Machine, k));
    if (from->status == CHANCE) memcpy(to->weights, from->weights, from->count * sizeof *to->weights);
    memcpy(to->options, from->options, from->count * sizeof *to->options);
    to->events = NULL, to->events_used = to->events_room = 0;
}

/* Runs an entry of the program. Gives 0 if it failed, with the fault recorded and the status as it was. */
static __attribute__((noinline)) int call(Machine *g, int entry, int64_t a, int64_t b, int64_t *result) {
    const int status = g->status, count = g->count;
    const int64_t value = enter(g, entry, a, b);
    if (value == HALTED) {
        g->status = status, g->count = count;
        return 0;
    }
    *result = value;
    return 1;
}
