/* For the search: imagining a game from a seat's knowledge, playing it out, and judging where it led.
 *
 * A seed must give the same game on every machine. So values are whole numbers held in doubles, no function of the
 * maths library is used but sqrt, and no rounded product is added to anything, which a compiler might fuse. */

enum {
    POINT = 720720,          /* the best payoff, scaled so that any few winners can split it */
    LONGEST_PLAYOUT = 10000, /* in turns and in choices, for games that may never end */
    CHOICES_A_TURN = 25,     /* at most, on average, in a playout that an estimate cuts short */
    TRIALS = 16,             /* the playouts that find the scale of an estimate */
};

typedef struct {
    const Plan *plan;
    Line *line;
    const Machine *real;
    Machine *g;            /* the imagined game */
    double centre, spread; /* of the estimates that playouts from here end with */
} Sampler;

/* Sets up a game that the chooser cannot tell from the real one. All its luck comes from `luck`. */
static void determinize(Sampler *it, uint64_t luck) {
    Machine *g = it->g;
    const Plan *plan = it->plan;
    copy_machine(g, it->real);
    g->watch = g->manual = 0;
    for (uint64_t i = 0; i <= PLAYERS; i++) g->streams[i] = mix(luck + (i + 1) * GAMMA);
    if (it->line->guess_count) {
        const int64_t pick = below(&g->streams[0], it->line->guess_count);
        memcpy(&g->p, it->line->guesses + pick * POSITION_BYTES, POSITION_BYTES);
        resume(g, -1);
    } else if (HAS_SECRETS) {
        int64_t unused;
        if (call(g, (int)plan->guess, g->player, 0, &unused)) resume(g, -1);
        else g->status = FAULT, g->count = 0;
    }
    /* With an estimate, a playout takes 1, 2, 4 or 8 rounds: races do best with few, and card games with many.
     * The turn in progress is the first of them. One more would show the last seat the end of another round.
     * The game's own limits cut it short, once its counters stand close enough to them. */
    const int64_t turns = plan->estimate < 0 ? LONGEST_PLAYOUT : PLAYERS << (luck >> 62);
    const int64_t actions = plan->estimate < 0 ? LONGEST_PLAYOUT : CHOICES_A_TURN * turns;
    COUNTERS(g)[TURNS] = most(COUNTERS(g)[TURNS], plan->turn_limit - (turns - 1));
    COUNTERS(g)[ACTIONS] = most(COUNTERS(g)[ACTIONS], plan->action_limit - actions);
}

INLINE void play_out(Machine *g) {
    g->playout = 1;
    while (g->status == CHOICE) resume(g, g->options[below(&g->streams[g->player], g->count)]);
}

/* Gives 0 if the estimate has a fault. */
static int estimate_all(Sampler *it, double *estimates) {
    for (int seat = 0; seat < PLAYERS; seat++) {
        int64_t value;
        if (!call(it->g, (int)it->plan->estimate, seat + 1, 0, &value)) return bot_fault(it->g, it->line), 0;
        estimates[seat] = (double)value;
    }
    return 1;
}

/* An estimate may be in any unit, so a few playouts show what a large lead is. Gives 0 at a fault. */
static int find_scale(Sampler *it, uint64_t luck) {
    double seen[TRIALS * PLAYERS], sum = 0, apart = 0;
    int count = 0;
    for (uint64_t trial = 0; trial < TRIALS && !it->line->stop; trial++) {
        determinize(it, mix(luck + trial));
        play_out(it->g);
        if (it->g->status != UNFINISHED) continue;
        if (!estimate_all(it, seen + count)) return 0;
        count += PLAYERS;
    }
    for (int i = 0; i < count; i++) sum += seen[i];
    it->centre = count ? sum / count : 0;
    for (int i = 0; i < count; i++) apart += fabs(seen[i] - it->centre);
    it->spread = apart ? apart / count : 1;
    return 1;
}

/* Shares out the range of payoffs by the estimates. A lead always counts, but never as much as a win. */
static int judge_by_estimate(Sampler *it, double *values) {
    const Plan *plan = it->plan;
    if (!estimate_all(it, values)) return 0;
    /* Where all can gain at once, an opponent who stands at the centre stands in for the game itself. */
    double total = plan->common_cause;
    for (int seat = 0; seat < PLAYERS; seat++) {
        const double lead = (values[seat] - it->centre) / it->spread;
        values[seat] = lead < 0 ? 1 / (1 - lead) : 1 + lead;
        total += values[seat];
    }
    for (int seat = 0; seat < PLAYERS; seat++) values[seat] = (double)(int64_t)(POINT * values[seat] / total);
    return 1;
}

INLINE double scaled(const Plan *plan, double payoff) {
    return (double)(int64_t)((payoff - plan->worst) * POINT / (plan->best - plan->worst));
}

/* What the stopped game is worth to each seat, from 0 to POINT. Gives 0 if the estimate has a fault. */
INLINE int judge(Sampler *it, double *values) {
    const Machine *g = it->g;
    const Plan *plan = it->plan;
    if (g->status == UNFINISHED && plan->estimate >= 0) return judge_by_estimate(it, values);
    const uint32_t winners = g->status == OVER ? WINNERS(g) : 0;
    for (int seat = 0; seat < PLAYERS; seat++) {
        if (HAS_PAYOFFS && g->status == OVER) values[seat] = scaled(plan, PAYOFF(g, seat));
        else if (winners) values[seat] = (winners >> seat & 1) * (POINT / __builtin_popcount(winners));
        else values[seat] = scaled(plan, plan->level);
    }
    return 1;
}
