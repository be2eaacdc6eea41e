/* An `Agent` that plays from a table. It follows the game through a graph by the choices and outcomes that it hears, and
 * each step has its chance. See bots/tables.py. */

typedef struct {
    const int32_t *starts, *options, *targets;
    const float *chances;
    const int32_t *places; /* for each site, which value of its events is an option, or -1 */
} Graph;

typedef struct {
    const Graph *graph;
    int32_t node; /* -1 once the game has left the graph */
} Walker;

static void *open_walker(const void *graph, const Environment *environment, const volatile int64_t *stop) {
    Walker *walker = calloc(1, sizeof *walker);
    if (walker) walker->graph = graph;
    return walker;
}

static void begin_walker(void *walker) { ((Walker *)walker)->node = 0; }

static int32_t step_with(const Walker *walker, int64_t option) {
    const Graph *graph = walker->graph;
    for (int32_t step = graph->starts[walker->node]; step < graph->starts[walker->node + 1]; step++)
        if (graph->options[step] == option) return step;
    return -1;
}

static void walk(void *it, const int64_t *events, int64_t used) {
    Walker *walker = it;
    for (const int64_t *event = events; event < events + used && walker->node >= 0; event += 2 + event[1]) {
        const int32_t place = walker->graph->places[event[0]];
        if (place < 0) continue;
        const int32_t step = step_with(walker, event[2 + place]);
        walker->node = step < 0 ? -1 : walker->graph->targets[step];
    }
}

static int choose_from_table(void *it, const Pause *pause, const void *game, uint64_t *stream) {
    const Walker *walker = it;
    if (pause->count == 1) return pause->options[0];
    float rest = fraction(stream);
    int action = pause->options[(int)((double)rest * pause->count)];
    for (int at = 0; walker->node >= 0 && at < pause->count && rest >= 0; at++) {
        const int32_t step = step_with(walker, pause->options[at]);
        if (step >= 0 && walker->graph->chances[step] > 0) action = pause->options[at], rest -= walker->graph->chances[step];
    }
    return action;
}

static const Agent WALKER = {open_walker, free, begin_walker, walk, choose_from_table, NULL};

EXPORT const Agent *rk_walker(void) { return &WALKER; }
