/* This game as an `Environment`. Needs agents.h and policies.h. */

INLINE void describe(Machine *g, Pause *pause) {
    const int status = g->out_of_memory ? FAULT : g->status;
    *pause = (Pause){status, g->player, g->count, COUNTERS(g)[TURNS], g->options, (const char *)&g->p, g->events, g->events_used, g};
}

static void *open_game(void) { return calloc(1, sizeof(Machine)); }

static void close_game(void *game) {
    if (game) free(((Machine *)game)->events), free(game);
}

static void begin_game(void *game, int watch, uint64_t seed, uint64_t index, Pause *pause) {
    Machine *g = game;
    g->watch = watch, g->events_used = 0;
    seed_streams(g, seed, index);
    begin(g);
    describe(g, pause);
}

static void step_game(void *game, int action, Pause *pause) {
    Machine *g = game;
    g->events_used = 0;
    resume(g, action);
    describe(g, pause);
}

static void branch_game(void *game, const void *real, int manual, uint64_t luck, Pause *pause) {
    Machine *g = game;
    copy_machine(g, real);
    g->watch = 0, g->manual = manual, g->streams[0] = mix(luck);
    describe(g, pause);
}

static uint32_t result_of_game(const void *game, float *payoffs) {
    const Machine *g = game;
    for (int seat = 0; HAS_PAYOFFS && seat < PLAYERS; seat++) payoffs[seat] = PAYOFF(g, seat);
    return WINNERS(g);
}

static int advise_in_game(void *game, int entry) { return pick_by_strategy(game, entry, &(Line){0}); }

static int measure_game(void *game, int entry, float *values) {
    for (int64_t seat = 0, value; seat < PLAYERS; values[seat++] = value)
        if (!call(game, entry, seat + 1, 0, &value)) return 0;
    return 1;
}

static const Environment ENVIRONMENT = {open_game,   close_game,     begin_game,     step_game,
                                        branch_game, result_of_game, advise_in_game, measure_game};

EXPORT const Environment *rk_environment(void) { return &ENVIRONMENT; }

EXPORT void rk_describe(Machine *g, Pause *pause) { describe(g, pause); }
