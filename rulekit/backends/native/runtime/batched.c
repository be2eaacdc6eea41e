/* Many games that take one step each, and begin again when they end. adapters/batched.py calls this. Needs tensors.h. */

enum { MOST_TRIES = 10000 }; /* to find a game in which anyone chooses */

typedef struct {
    const Layout *layout;
    int64_t size, is_rescaled;
    double level; /* the reward of an unfinished game */
    uint64_t seed;
    Machine *machines;
    int64_t *games; /* the number of the game in each place */
    /* The first fault of the rules since Python last looked: its game or -1, and what `Machine` has of it. */
    int64_t fault_game, fault_site, fault_values[4];
} Batch;

/* Where one step writes what it has to tell. */
typedef struct {
    float *observations;
    int8_t *masks;
    int32_t *players;
    float *rewards;
    char *terminated, *truncated;
} Told;

EXPORT int64_t rk_machine_size(void) { return sizeof(Machine); }

static void note_fault(Batch *batch, int64_t at) {
    const Machine *g = batch->machines + at;
    if (g->status != FAULT || batch->fault_game >= 0) return;
    batch->fault_game = batch->games[at], batch->fault_site = g->fault_site;
    memcpy(batch->fault_values, g->fault_values, sizeof batch->fault_values);
}

static void begin_next(Batch *batch, int64_t at) {
    Machine *g = batch->machines + at;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        seed_streams(g, batch->seed, batch->games[at] += batch->size);
        if (begin(g) == CHOICE) return;
        note_fault(batch, at);
    }
}

/* As `rewards` in adapters/common.py. */
static void pay(const Batch *batch, const Machine *g, float *rewards) {
    const uint32_t winners = g->status == OVER ? WINNERS(g) : 0;
    const int count = __builtin_popcount(winners);
    for (int seat = 0; seat < PLAYERS; seat++) {
        const int won = winners >> seat & 1;
        if (batch->is_rescaled) rewards[seat] = count ? (double)(PLAYERS * won - count) / (count * (PLAYERS - 1)) : 0;
        else rewards[seat] = g->status != OVER || !HAS_PAYOFFS ? batch->level : PAYOFF(g, seat);
    }
}

/* With no actions, every place begins its next game. Gives -1; or -2 if no game with a choice was found; or the place of
 * an action that is not allowed, and then nothing has changed. */
EXPORT int64_t rk_step_all(Batch *batch, const int64_t *actions, const Told *told) {
    for (int64_t at = 0; actions && at < batch->size; at++) {
        const Machine *g = batch->machines + at;
        int is_allowed = 0;
        for (int i = 0; i < g->count; i++) is_allowed |= g->options[i] == actions[at];
        if (!is_allowed) return at;
    }
    int64_t answer = -1;
    for (int64_t at = 0; at < batch->size; at++) {
        Machine *g = batch->machines + at;
        if (actions && resume(g, actions[at]) != CHOICE) {
            pay(batch, g, told->rewards + at * PLAYERS), note_fault(batch, at);
            (g->status == OVER ? told->terminated : told->truncated)[at] = 1;
        }
        if (!actions || g->status != CHOICE) begin_next(batch, at);
        const int seat = g->status == CHOICE ? g->player - 1 : 0;
        told->players[at] = seat, answer = g->status == CHOICE ? answer : -2;
        write_tensor(batch->layout, g, seat, told->observations + at * batch->layout->size);
        write_mask(batch->layout, g, seat, told->masks + at * batch->layout->action_count);
    }
    return answer;
}
