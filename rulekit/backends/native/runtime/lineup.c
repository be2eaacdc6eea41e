/* Many games between named bots, and one search on its own. Only a library with the fast functions can search. */

#ifndef FAST_MAIN
typedef void Search;
#define search(...) NO_MEMORY
#endif

/* The minds of a plan's agents. Bots that are the same share the mind of the first of them. */
typedef struct {
    void *of[PLAYERS];
    int owners[PLAYERS], count;
} Minds;

static int open_minds(Minds *minds, const Plan *plan, Line *line) {
    for (int bot = 0; bot < PLAYERS; bot++) {
        if (plan->kinds[bot] != AGENT) continue;
        for (int other = 0; other < bot; other++)
            if (plan->bots[other] == plan->bots[bot]) minds->of[bot] = minds->of[other];
        if (minds->of[bot]) continue;
        if (!(minds->of[bot] = plan->agents[bot]->open(plan->bots[bot], &ENVIRONMENT, &line->stop))) return 0;
        minds->owners[minds->count++] = bot;
    }
    return 1;
}

#define TELL_MINDS(minds, plan, function, ...) \
    for (const int *bot = (minds)->owners; bot < (minds)->owners + (minds)->count; bot++) \
        (plan)->agents[*bot]->function((minds)->of[*bot], ##__VA_ARGS__)

static int ask_agent(const Agent *agent, void *mind, Machine *g) {
    Pause pause;
    describe(g, &pause);
    const int action = g->out_of_memory ? -1 : agent->choose(mind, &pause, g, &g->streams[g->player]);
    return action < 0 ? NO_MEMORY : action;
}

/* Writes the bot in each seat of a game, as rulekit/bots/seating.py has it. Game 0 has them as they were named. */
static void seat_bots(int *bots, uint64_t game) {
    int order[PLAYERS];
    uint64_t block = game / PLAYERS, stirred = 0;
    for (int place = 0; place < PLAYERS; place++) order[place] = place;
    for (int place = 1; place < PLAYERS - 1; place++) {
        const uint64_t left = PLAYERS - place, digit = block % left;
        const int other = place + (digit + stirred % left) % left, bot = order[other];
        order[other] = order[place], order[place] = bot;
        block /= left, stirred = mix(stirred + digit);
    }
    for (int place = 0; place < PLAYERS; place++) bots[(place + game % PLAYERS) % PLAYERS] = order[place];
}

/* Gives the action of a bot, or why it has none. */
INLINE int ask_bot(Machine *g, const Plan *plan, Line *line, Search *s, const Minds *minds, int bot) {
    uint64_t *stream = &g->streams[g->player];
    switch (plan->kinds[bot]) {
    case RANDOM: return random_option(g, stream);
    case CASUAL: return pick_casually(g, plan);
    case STRATEGY: return pick_by_strategy(g, (int)plan->details[bot], line);
    case AGENT: return ask_agent(plan->agents[bot], minds->of[bot], g);
    default: return search(s, g, plan->details[bot], stream);
    }
}

/* Gives 0, or why the game could not be played to its end. */
static int play_game(Machine *g, const Plan *plan, Line *line, Search *s, const Minds *minds, const int *bots) {
    TELL_MINDS(minds, plan, begin);
    g->events_used = 0;
    for (begin(g); g->status == CHOICE;) {
        if (g->events_used) TELL_MINDS(minds, plan, hear, g->events, g->events_used);
        g->events_used = 0;
        const int action = ask_bot(g, plan, line, s, minds, bots[g->player - 1]);
        if (action < 0) return action;
        if (line->stop) return STOPPED;
        resume(g, action);
    }
    return 0;
}

/* `watch` is what the machine must keep track of for its bots. Gives 0, or why the batch was given up. */
EXPORT int rk_play_lineup(const Plan *plan, Line *line, int watch, uint64_t seed, int64_t first, int64_t count,
                          Totals *totals, int32_t *rows) {
    Machine *g = open_game();
    Search *s = NULL;
    Minds minds = {0};
    int trouble = g && open_minds(&minds, plan, line) ? 0 : NO_MEMORY;
#ifdef FAST_MAIN
    if (!(s = new_search(plan, line))) trouble = NO_MEMORY;
#endif
    clear_totals(totals);
    for (int64_t i = 0; i < count && !trouble; i++) {
        g->watch = watch;
        seed_streams(g, seed, first + i);
        int bots[PLAYERS];
        seat_bots(bots, plan->rotate ? first + i : 0);
        trouble = play_game(g, plan, line, s, &minds, bots);
        if (!trouble) add_game(totals, g, first + i, rows ? rows + i * (2 + COLUMNS) : NULL);
    }
#ifdef FAST_MAIN
    free_search(s);
#endif
    TELL_MINDS(&minds, plan, close);
    close_game(g);
    return trouble;
}

#ifdef FAST_MAIN
/* Searches in a paused game, given as the bytes of its three sections. Gives the action, or why there is none. */
EXPORT int rk_search(const Plan *plan, Line *line, int watch, int64_t budget, uint64_t *stream, const char *position,
                     const char *beside, int64_t beside_size, const char *knowledge, int64_t knowledge_size) {
    Machine *g = calloc(1, sizeof *g);
    Search *s = new_search(plan, line);
    int action = NO_MEMORY;
    if (g && s) {
        memcpy(&g->p, position, POSITION_BYTES), memcpy(&g->b, beside, beside_size);
        memcpy(&g->k, knowledge, knowledge_size);
        g->watch = watch, STEPS(g) = 0;
        resume(g, -1);
        action = search(s, g, budget, stream);
    }
    free_search(s), free(g);
    return action;
}
#endif
