/* Random games that show the ranges of the cells and of the payoffs, before there is a net. */

typedef struct {
    int64_t games, decisions, finished, won, has_rivals;
    double lowest, highest, sum, squares; /* of the payoffs of finished games, if the game has its own */
    volatile int64_t stop;
} Survey;

/* Plays one more game. `net` needs no weights, but its cells and links. Gives 0 if there is no memory. */
static int survey_game(Mind *m, const Environment *environment, void *game, Survey *survey, int64_t *ranges) {
    const Net *net = m->net;
    const Features *f = net->features;
    uint64_t luck = survey->games;
    Pause pause;
    begin_mind(m);
    environment->begin(game, f->watch, 0, survey->games++, &pause);
    for (int steps = 0; pause.status == CHOICE && steps < LONGEST_GAME && !survey->stop; steps++) {
        if (f->watch) hear(&m->memory, f, pause.events, pause.events_used);
        if (pause.count > 1) {
            if (!RESERVE(m->changes, net->wide_rows + net->cell_count)) return 0;
            refresh_cells(m, &pause, pause.player - 1, pause.player - 1, m->changes.items);
            const int32_t *cells = m->seen + (pause.player - 1) * padded(net->cell_count);
            for (int64_t at = 0, *range = ranges; at < net->cell_count; at++, range += 3)
                range[0] = least(range[0], cells[at]), range[1] = most(range[1], cells[at]), range[2] += cells[at];
            survey->decisions++;
        }
        environment->step(game, pause.options[below(&luck, pause.count)], &pause);
    }
    if (pause.status != OVER) return 1;
    float payoffs[MOST_PLAYERS] = {0};
    const uint32_t winners = environment->result(game, payoffs);
    survey->finished++, survey->won += winners != 0;
    survey->has_rivals |= winners && __builtin_popcount(winners) < f->players;
    for (int seat = 0; seat < f->players; seat++) {
        const double payoff = payoffs[seat];
        survey->lowest = payoff < survey->lowest ? payoff : survey->lowest;
        survey->highest = payoff > survey->highest ? payoff : survey->highest;
        survey->has_rivals |= payoff != payoffs[0];
        survey->sum += payoff, survey->squares += payoff * payoff;
    }
    return 1;
}

/* `ranges` has the least, the most and the sum of each cell. Gives 0 if there is no memory. */
EXPORT int rk_survey(const Net *net, const Environment *environment, Survey *survey, int64_t games, int64_t decisions,
                     int64_t *ranges) {
    Mind *m = calloc(1, sizeof *m);
    void *game = environment->open();
    int sound = m && game && open_mind(m, net, environment);
    while (sound && survey->games < games && survey->decisions < decisions && !survey->stop)
        sound = survey_game(m, environment, game, survey, ranges);
    if (m) close_mind(m), free(m);
    environment->close(game);
    return sound;
}
