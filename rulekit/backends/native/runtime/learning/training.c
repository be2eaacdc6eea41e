/* Self-play with an actor-critic: TD(lambda) values, normalised advantages, an entropy bonus, and Adam.
 *
 * The weights stay as they are during a game. So a row of the first layer that a change brings in gets the gradients of
 * all the seat's later choices in one sum, and the cost of a choice follows what changed, not the size of the game. */

enum { LONGEST_GAME = 20000, LONGEST_RUN = 100 * LONGEST_GAME }; /* in decisions, and in steps */
enum { BATCH = 256 };                                            /* the decisions between updates */
enum { MOST_TIMES = 64 };                                        /* that a deed is counted for novelty */
#define IMITATION 0.1f /* with foresight, the logits only learn to predict its pick */

/* What Python sets before each stretch of training, and what it reads after. */
typedef struct {
    double rate, entropy;
    double curiosity, guidance;   /* the weights of the two hints */
    double haste;                 /* how fast a later change in the lead fades: by e to this power in a usual game */
    double far_trace, near_trace; /* lambda, for the values and for the advantages */
    double wandering;             /* the share of games that open with some moves at random */
    int64_t teacher, guide;       /* entries: a strategy to imitate, or -1; a measure of how each seat stands */
    int64_t games, decisions, work, won;
    volatile int64_t stop;
} Lesson;

/* Adam, for a table of rows. Only the rows that a batch has touched are updated. */
typedef struct {
    void *block;
    float *weights, *gradients, *means, *squares, *trust;
    char *is_touched;
    int32_t rows, width;
} Table;

typedef struct {
    Mind mind;
    Net *net;
    const Environment *environment;
    void *game, *trial_game;
    uint64_t seed, luck;
    int64_t games, waiting;
    Table wide, narrow;
    Wide turned[NARROW]; /* the second layer, transposed */
    float scatter, turns; /* running means: of the squared advantage, and of the turns of a game */
    /* Hints are rewards on the way. What each seat has earned of them is kept by moment, and then by seat. */
    LIST(float) leads, novelties;
    float swing; /* the running mean of the squared lead */
    /* A deed is a verb, or lasting a turn. How often this game has done each, and how many games did it so often. */
    int64_t *times, *deeds;
} Trainer;

static int open_table(Table *table, void *weights, int64_t rows, int width) {
    const int64_t size = rows * width;
    *table = (Table){.weights = weights, .rows = rows, .width = width};
    table->block = calloc(3 * size + rows + 16, sizeof(float));
    table->is_touched = calloc(rows, 1);
    if (!table->block) return 0;
    table->gradients = at_cache_line(table->block);
    table->means = table->gradients + size, table->squares = table->means + size, table->trust = table->squares + size;
    return table->is_touched != NULL;
}

static void close_table(Table *table) { free(table->block), free(table->is_touched); }

INLINE void *gradient_of(const Table *table, int64_t row, int width) {
    table->is_touched[row] = 1;
    return table->gradients + row * width;
}

/* Gives how many weights it has changed. */
static int64_t descend(const Table *table, float rate) {
    int64_t changed = 0;
    for (char *flag = table->is_touched; (flag = memchr(flag, 1, table->is_touched + table->rows - flag));) {
        const int64_t row = flag - table->is_touched, start = row * table->width;
        *flag = 0, changed += table->width;
        const float step = rate * sqrtf(table->trust[row] += 0.005f * (1 - table->trust[row]));
        for (int64_t i = start; i < start + table->width; i += LANES) {
            Floats *gradient = (Floats *)(table->gradients + i), *mean = (Floats *)(table->means + i);
            Floats *square = (Floats *)(table->squares + i), root;
            *mean = *mean * 0.8f + *gradient * 0.2f + 1e-20f; /* which keeps it from the slow, tiny floats */
            *square = *square * 0.995f + *gradient * *gradient * 0.005f + 1e-6f;
#if VECTOR_BITS
            __asm__("vsqrtps %1, %0" : "=v"(root) : "v"(*square)); /* the built-ins for this differ between compilers */
#else
            EACH(lane, LANES) root[lane] = sqrtf((*square)[lane]);
#endif
            *(Floats *)(table->weights + i) -= step * *mean / root;
            *gradient = ALL(0.f);
        }
    }
    return changed;
}

static void turn_layer(Trainer *t) {
    for (int unit = 0; unit < WIDE; unit++)
        for (int i = 0; i < NARROW; i++) ((float *)&t->turned[i])[unit] = ((const float *)&t->net->narrow[unit])[i];
}

EXPORT void rk_close_trainer(Trainer *t) {
    t->environment->close(t->game), t->environment->close(t->trial_game);
    close_mind(&t->mind), close_table(&t->wide), close_table(&t->narrow), free(t->times), free(t->leads.items), free(t->novelties.items), free(t);
}

/* The trainer changes the net's weights in place. NULL if there is no memory. */
EXPORT Trainer *rk_open_trainer(Net *net, const Environment *environment, uint64_t seed) {
    Trainer *t = calloc(1, sizeof *t);
    if (!t) return NULL;
    const int64_t copies = net->by_seat ? net->features->players : 1, deeds = net->features->verb_count + 1;
    t->net = net, t->environment = environment, t->seed = seed, t->luck = draw(&seed), t->scatter = 1;
    t->game = environment->open(), t->trial_game = environment->open();
    t->times = calloc(deeds * (1 + MOST_TIMES), sizeof *t->times);
    t->deeds = t->times ? t->times + deeds : NULL;
    turn_layer(t);
    if (t->game && t->trial_game && t->times && open_mind(&t->mind, net, environment) &&
        open_table(&t->wide, net->wide, copies * net->wide_rows, WIDE) &&
        open_table(&t->narrow, net->narrow, first_option_row(net, 0) + copies * net->option_rows, NARROW))
        return t;
    return rk_close_trainer(t), NULL;
}

/* Adds the gradients of one choice to the options' rows and to `back`, which is that of the second layer. */
INLINE void blame_options(Trainer *t, const Moment *moment, float advantage, float entropy, Narrow *back) {
    const Mind *m = &t->mind;
    const Option *options = m->options.items + moment->options_end - moment->count;
    const int64_t first = first_option_row(t->net, moment->seat);
    const Table table = t->narrow;
    const Narrow layer = moment->narrow;
    float usual = 0;
    for (int at = 0; at < moment->count; at++) usual += options[at].chance * options[at].logit;
    for (int at = 0; at < moment->count; at++) {
        const Option *option = options + at;
        const float blame = advantage * (option->chance - (at == moment->chosen)) + entropy * option->chance * (option->logit - usual);
        if (fabsf(blame) < 1e-4f) continue;
        Narrow each;
        EACH(i, NARROWS) {
            const Floats slopes = SLOPES(option->sum.at[i], i) * blame;
            back->at[i] += slopes * option->sum.at[i], each.at[i] = slopes * layer.at[i];
        }
        const int32_t *part = m->parts.items + (option == m->options.items ? 0 : option[-1].parts_end);
        for (const int32_t *end = m->parts.items + option->parts_end; part < end; part++) {
            Narrow *gradient = gradient_of(&table, first + *part, NARROW);
            EACH(i, NARROWS) gradient->at[i] += each.at[i];
        }
    }
}

/* Takes the gradient of the second layer down to the first. `later` holds that of the seat's later choices. */
INLINE void blame_layers(Trainer *t, Moment *moment, Narrow back, Wide *later) {
    EACH(i, NARROWS) back.at[i] = WHERE(moment->narrow.at[i] > 0, back.at[i], back.at[i] * LEAK);
    back.at[NARROWS - 1][LANES - 1] = 0;
    moment->narrow = back;
    EACH(i, NARROWS) ((Narrow *)t->narrow.gradients)[WIDE].at[i] += back.at[i];
    const float *blames = (const float *)&moment->narrow;
    Wide sum = {0};
    _Pragma("GCC unroll 4") for (int unit = 0; unit < NARROW; unit++) EACH(i, WIDES) sum.at[i] += t->turned[unit].at[i] * blames[unit];
    EACH(i, WIDES) sum.at[i] = later->at[i] += WHERE(moment->wide.at[i] > 0, sum.at[i], sum.at[i] * LEAK);
    const Mind *m = &t->mind;
    const int64_t first = t->net->by_seat * moment->seat * t->net->wide_rows;
    const Table table = t->wide;
    const Change *change = m->changes.items + (moment == m->moments.items ? 0 : moment[-1].changes_end);
    for (const Change *end = m->changes.items + moment->changes_end; change < end; change++) {
        const float amount = change->amount;
        Wide *gradient = gradient_of(&table, first + change->row, WIDE);
        EACH(i, WIDES) gradient->at[i] += sum.at[i] * amount;
    }
}

/* Adds the gradients of the second layer for some moments, a few rows at a time, which then stay in registers. */
static void blame_second_layer(Trainer *t, const Moment *first, const Moment *end) {
    enum { ROWS = LANES == 16 ? 8 : 2 };
    for (Narrow *layer = (Narrow *)t->narrow.gradients, *at = layer; at < layer + WIDE; at += ROWS) {
        Narrow rows[ROWS];
        EACH(row, ROWS) rows[row] = at[row];
        for (const Moment *moment = first; moment < end; moment++) EACH(row, ROWS) {
            const float strength = ((const float *)&moment->wide)[at - layer + row];
            EACH(i, NARROWS) rows[row].at[i] += moment->narrow.at[i] * strength;
        }
        EACH(row, ROWS) at[row] = rows[row];
    }
}

/* One thing that the net predicts for each seat: the payoff with the novelty to come, or the change in the lead. */
typedef struct {
    int first_row;
    float weight;          /* in the loss, and in the advantage of a choice */
    float fading, nothing; /* by how much it fades in a turn, and towards what */
    const float *earned;   /* so far: by moment, and then by seat */
    /* What followed a choice: as the prediction is to learn it, and as the options are. */
    struct Sequel { float far[MOST_PLAYERS], near[MOST_PLAYERS]; int64_t moment, turns; } sequels[MOST_PLAYERS];
} Head;

/* Starts each sequel at the end of the game. */
static void end_head(const Trainer *t, Head *head, const float *ending, int turns) {
    const int players = t->net->features->players;
    for (struct Sequel *sequel = head->sequels; sequel < head->sequels + players; sequel++) {
        for (int seat = 0; seat < players; seat++) sequel->far[seat] = sequel->near[seat] = ending[seat];
        sequel->moment = t->mind.moments.used, sequel->turns = turns;
    }
}

/* Adds the gradients of one head at one moment to its rows and to `back`. Gives its part of the advantage. */
INLINE float blame_head(Trainer *t, const Lesson *lesson, Head *head, int64_t at, float unit, Narrow *back) {
    const Net *net = t->net;
    const Moment *moment = t->mind.moments.items + at;
    const int players = net->features->players;
    const float far_trace = lesson->far_trace, near_trace = lesson->near_trace;
    const float own = 0.5f * unit * head->weight, others = own / most(players - 1, 1);
    struct Sequel *sequel = head->sequels + (net->features->watch ? moment->seat : 0);
    const float kept = 1 / (1 + head->fading * (sequel->turns - moment->turns));
    const float *before = head->earned + at * players, *after = head->earned + sequel->moment * players;
    float advantage = 0;
    for (int seat = 0; seat < players; seat++) {
        const int row = head->first_row + from_seat(seat + 1, moment->seat, players) - 1;
        const float value = dot(&moment->narrow, net->narrow + row);
        const float between = (1 - kept) * head->nothing + after[seat] - before[seat] - value;
        const float far = kept * sequel->far[seat] + between, near = kept * sequel->near[seat] + between;
        sequel->far[seat] = value + far_trace * far, sequel->near[seat] = value + near_trace * near;
        if (seat == moment->seat) advantage = near;
        const float blame = -far * (seat == moment->seat ? own : others);
        Narrow *gradient = (Narrow *)t->narrow.gradients + row;
        EACH(i, NARROWS) back->at[i] += net->narrow[row].at[i] * blame, gradient->at[i] += moment->narrow.at[i] * blame;
    }
    sequel->moment = at, sequel->turns = moment->turns;
    return head->weight * advantage;
}

/* Goes back through a game that ended with these values.
 *
 * With no secrets, each choice learns from the next. Otherwise it learns from the same seat's next, since the others
 * know other things. Payoffs fade by a fiftieth over a usual game, so that a sure win is not put off. */
static void learn_from_game(Trainer *t, const Lesson *lesson, const float *ending, int turns) {
    const Net *net = t->net;
    const int players = net->features->players;
    const int64_t count = t->mind.moments.used;
    t->turns += (turns - t->turns) / least(t->games, 100);
    Head payoff, lead; /* with initialisers, all their sequels would be cleared */
    payoff.first_row = WIDE + 1, payoff.weight = 1, payoff.earned = t->novelties.items;
    payoff.fading = 0.02f / (t->turns + 1), payoff.nothing = (net->nothing - net->centre) / net->spread;
    lead.first_row = WIDE + 1 + players, lead.weight = lesson->guidance, lead.earned = t->leads.items;
    lead.fading = (float)lesson->haste / (t->turns + 1), lead.nothing = 0;
    static const float NO_CHANGE[MOST_PLAYERS];
    end_head(t, &payoff, ending, turns), end_head(t, &lead, NO_CHANGE, turns);
    Wide later[MOST_PLAYERS];
    memset(later, 0, players * sizeof *later);
    const float unit = 1 / sqrtf(t->scatter + 1e-4f);
    float squares = 0;
    for (int64_t at = count; at--;) {
        Moment *moment = t->mind.moments.items + at;
        Narrow back = {0};
        float advantage = blame_head(t, lesson, &payoff, at, unit, &back);
        if (lesson->guidance) advantage += blame_head(t, lesson, &lead, at, unit, &back);
        squares += advantage * advantage;
        if (net->foresight && moment->count) blame_options(t, moment, IMITATION, 0, &back);
        else if (moment->count) blame_options(t, moment, lesson->teacher < 0 ? advantage * unit : 1, lesson->entropy, &back);
        blame_layers(t, moment, back, later + moment->seat);
        if (at % 16 == 0) blame_second_layer(t, moment, moment + least(16, count - at));
    }
    t->scatter += (squares - count * t->scatter) / (count + 4 * BATCH);
    t->waiting += count;
}

/* The reward for doing something once more in this game. It is large if few games have got so far. */
static float novelty(Trainer *t, int deed) {
    const int times = t->times[deed] = least(t->times[deed] + 1, MOST_TIMES);
    if (times == MOST_TIMES) return 0;
    const int64_t games = ++t->deeds[deed * MOST_TIMES + times];
    return (float)(__builtin_clzll(games) - __builtin_clzll(t->games)) / times;
}

/* Each seat's lead by one of the designer's own measures; or where there are no rivals, their mean. Gives 0 at a fault. */
static int find_leads(const Net *net, const Environment *environment, void *game, int entry, float *leads) {
    const int players = net->features->players;
    float values[MOST_PLAYERS], mean = 0;
    if (!environment->measure(game, entry, values)) return 0;
    for (int seat = 0; seat < players; seat++) mean += values[seat] / players;
    for (int seat = 0; seat < players; seat++) leads[seat] = net->has_rivals ? values[seat] - mean : mean;
    return 1;
}

/* Notes the hints that each seat has earned so far: its lead by the designer's own measure, and the novelty. */
static int note_hints(Trainer *t, const Lesson *lesson, void *game, float novel, float *leads) {
    const int players = t->net->features->players;
    if (!RESERVE(t->leads, players) || !RESERVE(t->novelties, players)) return 0;
    if (lesson->guidance) find_leads(t->net, t->environment, game, lesson->guide, leads);
    for (int seat = 0; seat < players; seat++)
        t->leads.items[t->leads.used++] = leads[seat], t->novelties.items[t->novelties.used++] = novel;
    return 1;
}

/* A measure may be in any unit, so it is scaled by how far it usually moves in a game. */
static void scale_leads(Trainer *t) {
    const int players = t->net->features->players;
    float *leads = t->leads.items, first[MOST_PLAYERS], squares = 0;
    memcpy(first, leads, players * sizeof *first);
    for (int64_t at = 0; at < t->leads.used; at += players)
        for (int seat = 0; seat < players; seat++) leads[at + seat] -= first[seat], squares += leads[at + seat] * leads[at + seat];
    t->swing += (squares / t->leads.used - t->swing) / least(t->games, 1000);
    const float unit = t->swing > 0 ? 1 / sqrtf(t->swing) : 0;
    for (int64_t at = 0; at < t->leads.used; at++) leads[at] *= unit;
}

/* Notes a moment for a choice, and with foresight a second for where it leads. Gives the action, or -1 for no memory. */
static int decide(Trainer *t, const Lesson *lesson, const Pause *pause, float novel, float *leads) {
    Mind *m = &t->mind;
    const Option *options = look(m, pause) ? weigh(m, pause, 1, &t->luck) : NULL;
    if (!options || !note_hints(t, lesson, t->game, novel, leads)) return -1;
    const int64_t moment = m->moments.used - 1, count = m->moments.items[moment].count;
    const Trials trials = {t->environment, t->trial_game, lesson->entropy / 2, 6};
    int chosen = t->net->foresight ? foresee(m, &trials, t->game, options, count, &t->luck) : sample(options, count, &t->luck);
    if (chosen < 0) return -1;
    /* Chance would show the values new ground. Without it, a slip now and then must. */
    if (t->net->foresight && !t->net->features->has_chance && fraction(&t->luck) < lesson->entropy) chosen = below(&t->luck, count);
    const int advice = lesson->teacher < 0 ? -1 : t->environment->advise(t->game, lesson->teacher);
    for (int at = 0; advice >= 0 && at < count; at++) chosen = options[at].action == advice ? at : chosen;
    m->moments.items[moment].chosen = chosen;
    if (t->net->foresight) {
        Pause after;
        try_action(&trials, t->game, options[chosen].action, &after);
        const int seat = seat_after(t->net, &after, pause->player - 1);
        const int comes_next = after.status == CHOICE && after.count > 1 && after.player == seat + 1;
        if (after.status <= CHANCE && !comes_next && !(look_as(m, &after, seat, seat) && note_hints(t, lesson, trials.game, novel, leads)))
            return -1;
    }
    return options[chosen].action;
}

/* Plays one game and learns from it. Gives 0 if there is no memory. */
static int play_game(Trainer *t, Lesson *lesson) {
    const Environment *environment = t->environment;
    Mind *m = &t->mind;
    Net *net = t->net;
    const Features *f = net->features;
    Pause pause;
    begin_mind(m);
    memset(t->times, 0, (f->verb_count + 1) * sizeof *t->times), t->leads.used = t->novelties.used = m->trials = 0;
    environment->begin(t->game, f->watch, t->seed, t->games++, &pause);
    int64_t steps = 0, heard = 0, turns = 0;
    int64_t at_random = fraction(&t->luck) < lesson->wandering ? 1 + below(&t->luck, 2 + t->turns / 2) : 0;
    float leads[MOST_PLAYERS] = {0}, novel = 0;
    for (; pause.status == CHOICE && m->moments.used < LONGEST_GAME && steps < LONGEST_RUN; steps++) {
        if (lesson->stop) return 1;
        if (f->watch) hear(&m->memory, f, pause.events, pause.events_used), heard += pause.events_used;
        const int action = pause.count == 1  ? pause.options[0]
                           : at_random-- > 0 ? pause.options[below(&t->luck, pause.count)]
                                             : decide(t, lesson, &pause, novel, leads);
        if (action < 0) return 0;
        environment->step(t->game, action, &pause);
        if (!lesson->curiosity) continue;
        novel += lesson->curiosity * novelty(t, verb_of(f, action));
        for (; turns < least(pause.turns, MOST_TIMES); turns++) novel += 3 * lesson->curiosity * novelty(t, f->verb_count);
    }
    if (!note_hints(t, lesson, t->game, novel, leads)) return 0;
    if (lesson->guidance) scale_leads(t);
    float values[MOST_PLAYERS];
    const uint32_t winners = pause.status == OVER ? environment->result(t->game, values) : 0;
    net->has_rivals |= winners && __builtin_popcount(winners) < f->players;
    judge(net, environment, t->game, pause.status, values);
    learn_from_game(t, lesson, values, pause.turns);
    lesson->games++, lesson->decisions += m->moments.used, lesson->won += winners != 0;
    /* In about a nanosecond of a desktop processor. */
    lesson->work += 1000 + 100 * steps + heard * f->players + m->moments.used * (6 * WIDE + net->cell_count / 2) +
                    m->changes.used * (WIDE / 2) + m->trials * (800 + net->cell_count / 2) + 30 * m->options.used + 6 * m->parts.used;
    return 1;
}

/* Trains until `lesson->work` reaches `until`. Gives 0 if there is no memory. */
EXPORT int rk_train(Trainer *t, Lesson *lesson, int64_t until) {
    while (lesson->work < until && !lesson->stop) {
        if (!play_game(t, lesson)) return 0;
        if (t->waiting < BATCH) continue;
        for (int row = 0; row < first_option_row(t->net, 0); row++) gradient_of(&t->narrow, row, NARROW);
        lesson->work += (descend(&t->wide, lesson->rate) + descend(&t->narrow, lesson->rate)) / 2;
        turn_layer(t);
        t->waiting = 0;
    }
    return 1;
}
