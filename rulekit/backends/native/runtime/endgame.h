/* Exact play near the end of a game for one or two, with no secrets. Sampling can miss the one reply that refutes a
 * move, so where little is left, the search tries every line. It gives up at chance, or when its steps are spent. */

enum {
    ENDGAME_LENGTH = 9, /* it is tried where simulations take no more actions than this, on average */
    ENDGAME_STEPS = 8,  /* for each simulation of the budget */
    ENDGAME_DEPTH = 24,
    ENDGAME_PLACES = 1 << 12,
};

typedef struct {
    uint64_t key;
    double values[PLAYERS];
} Solved;

typedef struct {
    Machine *machines; /* one for each depth */
    Solved *solved;    /* by the low bits of the key; a later position takes the place of an earlier one */
    int64_t steps_left;
} Endgame;

static void free_endgame(Endgame *e) { free(e->machines), free(e->solved); }

/* Writes what best play after an action pays each seat. Gives 0 if that cannot be had. */
static int solve_after(Endgame *e, const Sampler *sampler, const Machine *from, int action, int depth, double *values) {
    if (depth == ENDGAME_DEPTH || e->steps_left-- <= 0 || sampler->line->stop) return 0;
    Machine *g = e->machines + depth;
    copy_machine(g, from);
    g->watch = 0, g->manual = 1;
    if (resume(g, action) == OVER) return judge(&(Sampler){.plan = sampler->plan, .g = g}, values);
    if (g->status != CHOICE) return 0;
    const uint64_t key = sight(g, sampler->plan);
    Solved *place = e->solved + key % ENDGAME_PLACES, best = {key};
    if (place->key != key) {
        const int seat = g->player - 1;
        for (int i = 0; i < g->count && best.values[seat] < POINT; i++) {
            if (!solve_after(e, sampler, g, g->options[i], depth + 1, values)) return 0;
            if (!i || values[seat] > best.values[seat]) memcpy(best.values, values, sizeof best.values);
        }
        *place = best;
    }
    memcpy(values, place->values, sizeof best.values);
    return 1;
}

/* The place of the first of some actions that is as good as any, or 0 if that cannot be told. */
static int solve_endgame(Endgame *e, const Sampler *sampler, const int32_t *actions, int count, int64_t steps) {
    if (!e->machines) e->machines = calloc(ENDGAME_DEPTH, sizeof *e->machines);
    if (!e->solved) e->solved = malloc(ENDGAME_PLACES * sizeof *e->solved);
    if (!e->machines || !e->solved) return 0;
    memset(e->solved, 0, ENDGAME_PLACES * sizeof *e->solved), e->steps_left = steps;
    double values[PLAYERS], most = -1;
    int best = 0;
    for (int i = 0; i < count && most < POINT; i++) {
        if (!solve_after(e, sampler, sampler->real, actions[i], 0, values)) return 0;
        if (values[sampler->real->player - 1] > most) most = values[sampler->real->player - 1], best = i;
    }
    return best;
}
