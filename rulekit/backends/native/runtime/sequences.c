/* Counts sequences of play depth first, with one machine for each depth. analysis/solve/sequences.py calls this. */

enum { COUNTED, FAULTED, NO_MEMORY, STOPPED };

typedef struct {
    int64_t depth, reached;        /* after a fault: how many options of `way` lead to it */
    int64_t *sequences, *finished; /* by depth */
    int32_t *way;
    volatile int64_t stop;
} Count;

static int count_from(Count *count, Machine *g, int depth) {
    if (g->status == FAULT) return count->reached = depth, FAULTED;
    count->sequences[depth]++, count->finished[depth] += g->status == OVER;
    if (depth == count->depth || g->status > CHANCE) return COUNTED;
    g->b = FIRST_BESIDE; /* as in positions.c, the limits count from each step afresh */
    for (int i = 0, state; i < g->count; i++) {
        if (count->stop) return STOPPED;
        memcpy(g + 1, g, offsetof(Machine, k));
        resume(g + 1, count->way[depth] = g->options[i]);
        if ((state = count_from(count, g + 1, depth + 1))) return state;
    }
    return COUNTED;
}

EXPORT int rk_count(Count *count) {
    Machine *machines = calloc(count->depth + 1, sizeof *machines);
    if (!machines) return NO_MEMORY;
    machines->manual = 1;
    begin(machines);
    const int state = count_from(count, machines, 0);
    free(machines);
    return state;
}
