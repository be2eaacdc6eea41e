/* Choosing by the value of where each option leads, for games with no secrets. A trial stops before chance decides, so
 * luck does not blur the comparison. */

typedef struct {
    const Environment *environment;
    void *game;        /* to try things in */
    float temperature; /* of the pick among the values */
    float daring;      /* how far an option may fall behind in logit and still be tried */
} Trials;

/* Plays an action in the game for trials, as far as the next pause. */
INLINE void try_action(const Trials *trials, const void *real, int action, Pause *after) {
    trials->environment->branch(trials->game, real, 1, 0, after);
    trials->environment->step(trials->game, action, after);
}

/* The seat from which a trial is valued. With chance it is the mover's, so that errors cancel between going on and
 * stopping. Without, it is the next to choose, whose values training has to learn anyway. */
INLINE int seat_after(const Net *net, const Pause *after, int mover) {
    return net->features->has_chance ? mover : after->player - 1;
}

/* Tries the options that the net likes best. Gives the place of one, or -1 if there is no memory. */
static int foresee(Mind *m, const Trials *trials, const void *real, const Option *options, int count, uint64_t *luck) {
    const Net *net = m->net;
    const int seat = m->moments.items[m->moments.used - 1].seat, tried = least(count, net->foresight);
    float keys[MOST_WEIGHED], worths[MOST_WEIGHED], values[MOST_PLAYERS], best = -1e30f, total = 0;
    int places[MOST_WEIGHED];
    for (int at = 0; at < count; at++) {
        const float chance = tried < count ? fraction(luck) : 0;
        keys[at] = options[at].logit + trials->daring * chance * chance * chance, places[at] = at;
    }
    for (int at = 0; at < tried; at++) {
        int top = at;
        for (int other = at + 1; tried < count && other < count; other++) top = keys[other] > keys[top] ? other : top;
        const int place = places[top];
        places[top] = places[at], keys[top] = keys[at], places[at] = place;
        Pause after;
        try_action(trials, real, options[place].action, &after);
        if (after.status > CHANCE) {
            judge(net, trials->environment, trials->game, after.status, values);
            worths[at] = values[seat];
        } else {
            const int64_t changes = m->changes.used;
            const int next = seat_after(net, &after, seat);
            const Moment *moment = look_as(m, &after, next, next + net->features->players);
            if (!moment) return -1;
            worths[at] = value_at(net, moment, seat);
            m->moments.used--, m->changes.used = changes;
        }
        best = worths[at] > best ? worths[at] : best;
    }
    m->trials += tried;
    for (int at = 0; at < tried; at++) total += worths[at] = falling_exp((worths[at] - best) / trials->temperature);
    int at = 0;
    for (float rest = total * fraction(luck); at < tried - 1 && (rest -= worths[at]) >= 0;) at++;
    while (at && !worths[at]) at--;
    return places[at];
}
