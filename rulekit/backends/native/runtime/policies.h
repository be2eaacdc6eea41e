/* The bots that do not search, as rulekit/bots/policies.py defines them. Needs agents.h. */

enum { RANDOM, CASUAL, STRATEGY, MCTS, AGENT };
/* What stands in place of an action or of success when there is none. */
enum { BOT_FAULT = -1, STOPPED = -2, NO_MEMORY = -3 };

/* What Python says about a game and its bots, in the order of `_plan` in rulekit/bots/native.py. */
typedef struct {
    int64_t kinds[PLAYERS], details[PLAYERS]; /* a strategy's entry, or a search's budget */
    int64_t rotate, guess, estimate, turn_limit, action_limit;
    double worst, level, best;   /* payoffs: the lowest, that of an unfinished game, and the highest */
    int64_t common_cause;        /* whether all seats can gain at once */
    const int32_t *verb_ends;    /* for each verb, the first action number after it */
    const unsigned char *sights; /* for each seat, a mask over the position that blanks what it cannot see */
    const int32_t *is_secret;    /* for a search: for each site, whether it is a choice made in secret */
    const Agent *agents[PLAYERS];
    const void *bots[PLAYERS];   /* what each agent opens */
} Plan;

/* One call's line to Python, which may set `stop` at any time. After BOT_FAULT it holds the fault. */
typedef struct {
    volatile int64_t stop;
    int64_t fault_site, fault_values[4];
    const char *guesses; /* for one search in a game with clues: the positions that it picks from */
    int64_t guess_count;
} Line;

static int bot_fault(const Machine *g, Line *line) {
    line->fault_site = g->fault_site;
    memcpy(line->fault_values, g->fault_values, sizeof line->fault_values);
    return BOT_FAULT;
}

/* The place of the first option after `start` that has another verb. The options of one verb stand together. */
INLINE int next_verb(const Machine *g, const Plan *plan, int start) {
    int verb = 0, end = start + 1;
    while (plan->verb_ends[verb] <= g->options[start]) verb++;
    const int low = verb ? plan->verb_ends[verb - 1] : 0, high = plan->verb_ends[verb];
    while (end < g->count && low <= g->options[end] && g->options[end] < high) end++;
    return end;
}

static int pick_casually(Machine *g, const Plan *plan) {
    uint64_t *stream = &g->streams[g->player];
    int verbs = 0, start = 0;
    for (int at = 0; at < g->count; at = next_verb(g, plan, at)) verbs++;
    for (int skipped = (int)below(stream, verbs); skipped; skipped--) start = next_verb(g, plan, start);
    return g->options[start + below(stream, next_verb(g, plan, start) - start)];
}

/* Leaves only the best options in the list, so play must go on with the one that is picked. */
static int pick_by_strategy(Machine *g, int entry, Line *line) {
    int64_t best = INT64_MIN, score;
    int ties = 0;
    for (int i = 0; i < g->count; i++) {
        if (!call(g, entry, g->player, g->options[i], &score)) return bot_fault(g, line);
        if (score > best) best = score, ties = 0;
        if (score == best) g->options[ties++] = g->options[i];
    }
    return g->options[below(&g->streams[g->player], ties)];
}
