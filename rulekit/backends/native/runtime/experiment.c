/* Games that are watched for `playtest`, with a few choices made at random. Needs lineup.c.
 *
 * An item is a card that can be drawn, a verb, a verb with one value of its argument (a detail), or an opening. Wherever
 * one of several items is picked with known chances, each gets (1 if it was picked, else 0, less its chance) times
 * (the result less a forecast made before). Divided by the summed chances, that is its effect against an average pick.
 * The forecast may be anything: a good one only removes noise. rulekit/analysis/playtest/experiment.py has the structs. */

enum { SHARE, WINS, PAY, SCALES };
enum { BY_SCORE, BY_FORECAST, LEADS };
enum { IGNORED, DRAW, TURN, TO_OWNER, TO_MOVER, TO_TABLE }; /* the roles of sites */
enum { TENTHS = 11, MOST_ROUNDS = 128, MOST_GAUGES = 16 };

/* A number for each player: an entry of the program, which gets `offset` too, or else an array of the position. */
typedef struct { int32_t entry, offset, width; } Gauge;
typedef struct { int32_t first, item, stride, size, first_detail; } VerbItems;
typedef struct { int32_t role, zones_a_seat, is_from_table; } SiteRole;

typedef struct {
    int64_t item_count, first_opening, gauge_count, trait_count, has_score, clock, covered_offset, marks;
    const VerbItems *verbs;
    const SiteRole *sites;
    const int32_t *outcome_items, *details;
    const Gauge *gauges, *traits;
    int64_t is_team, forecast_scale; /* the scale on which the bots forecast, or -1 */
    int64_t can_be_limited;          /* whether the bots choose well from a list with options left out */
    int64_t singled, insists;        /* an item, or -1, that the first bot or a whole team always takes, or never */
    double meddling;                 /* the chance that a choice is made at random */
    const double *usual;             /* by scale and seat, the forecast until a bot gives one */
} Design;

typedef struct {
    double offered, taken, forced; /* a verb is forced where it is the only option */
    double moved, gained; /* of a verb: how often its card moved at once, and how often from the table to the chooser */
    double picked, chance, chance_squares;
    double sum[SCALES], squares[SCALES], products[SCALES];
} ItemSums;

typedef struct {
    double games, rounds, decisions, options;
    double lead_changes[LEADS], led[LEADS][TENTHS], leader_shares[LEADS][TENTHS];
    double weights[2], gauges[MOST_GAUGES][2][TENTHS]; /* of those who lose, and of those who win */
} Course;

/* What one game has shown of an item so far. */
typedef struct { double weights[PLAYERS], forecast[SCALES], chance, picked; } Note;
typedef struct { float gauges[MOST_GAUGES][PLAYERS]; uint32_t leaders[LEADS]; } Round;

typedef struct {
    const Design *design;
    const Plan *plan;
    Line *line;
    Machine *g;
    Search *search;
    Minds minds;
    ItemSums *sums;
    Course *course;
    Note *notes;
    int32_t *noted, noted_count;
    int64_t *last_seen, choices; /* for each item, the latest choice that offered it */
    int32_t options[MOST_OPTIONS + 1], offered[2 * MOST_OPTIONS + 2], weights[MOST_OUTCOMES];
    /* The rest is of one game. */
    int bots[PLAYERS], mover, has_opened, has_traits;
    uint64_t luck;
    double forecast[SCALES][PLAYERS];
    Round rounds[MOST_ROUNDS], now;
    int64_t kept, stride, round_count, round, forecast_at, changes[LEADS];
    uint32_t leader[LEADS];
} Lab;

static int32_t read_gauge(Machine *g, const Gauge *gauge, int seat) {
    int64_t value = 0;
    if (gauge->entry >= 0) return call(g, gauge->entry, seat + 1, gauge->offset, &value) ? (int32_t)value : 0;
    const char *at = (const char *)&g->p + gauge->offset + seat * gauge->width;
    return gauge->width == 1 ? *(const int8_t *)at : gauge->width == 2 ? *(const int16_t *)at : *(const int32_t *)at;
}

static void note(Lab *lab, int item, int seat, double chance, int picked) {
    Note *it = lab->notes + item;
    if (!it->chance) lab->noted[lab->noted_count++] = item;
    it->chance += chance, it->picked += picked, it->weights[seat] += picked - chance;
    for (int scale = 0; scale < SCALES; scale++) it->forecast[scale] += (picked - chance) * lab->forecast[scale][seat];
}

/* The course of a game. */

static uint32_t leaders_of(const float *values) {
    float best = values[0];
    uint32_t leaders = 0;
    for (int seat = 1; seat < PLAYERS; seat++) best = values[seat] > best ? values[seat] : best;
    for (int seat = 0; seat < PLAYERS; seat++) leaders |= (uint32_t)(values[seat] == best) << seat;
    return leaders;
}

static void see_lead(Lab *lab, int lead, const float *values) {
    const uint32_t leaders = lab->now.leaders[lead] = leaders_of(values);
    if (leaders & (leaders - 1)) return;
    lab->changes[lead] += lab->leader[lead] && lab->leader[lead] != leaders;
    lab->leader[lead] = leaders;
}

static void read_gauges(Lab *lab) {
    const Design *design = lab->design;
    for (int gauge = 0; gauge < design->gauge_count; gauge++)
        for (int seat = 0; seat < PLAYERS; seat++) lab->now.gauges[gauge][seat] = read_gauge(lab->g, design->gauges + gauge, seat);
    if (design->has_score) see_lead(lab, BY_SCORE, lab->now.gauges[0]);
}

/* A long game keeps every second round, then every fourth, and so on. */
static void keep_round(Lab *lab) {
    if (lab->round_count++ % lab->stride) return;
    if (lab->kept == MOST_ROUNDS) {
        for (int at = 1; at < MOST_ROUNDS / 2; at++) lab->rounds[at] = lab->rounds[2 * at];
        lab->kept /= 2, lab->stride *= 2;
    }
    lab->rounds[lab->kept++] = lab->now;
}

static void check_traits(Lab *lab, int32_t *traits) {
    for (int at = 0; at < lab->design->trait_count * PLAYERS; at++)
        if (!lab->has_traits || traits[at] != read_gauge(lab->g, lab->design->traits + at / PLAYERS, at % PLAYERS)) traits[at] = INT32_MIN;
}

/* Looks at the first pause of each round, where all have had equally many turns, and forecasts once a turn. */
static int watch_pause(Lab *lab, int32_t *traits) {
    const Design *design = lab->design;
    Machine *g = lab->g;
    const int64_t tick = design->clock == TURNS ? COUNTERS(g)[TURNS] - 1 : COUNTERS(g)[ACTIONS];
    if (tick < 0 || (design->clock != TURNS && g->status != CHOICE)) return 0;
    for (int at = 0; !lab->has_traits && at < design->trait_count * PLAYERS; at++)
        traits[at] = read_gauge(g, design->traits + at / PLAYERS, at % PLAYERS);
    lab->has_traits = 1;
    if (tick / PLAYERS > lab->round) {
        if (lab->round >= 0) keep_round(lab);
        lab->round = tick / PLAYERS;
        read_gauges(lab), check_traits(lab, traits);
    }
    if (g->status != CHOICE || design->forecast_scale < 0 || tick == lab->forecast_at) return 0;
    const int bot = lab->bots[g->player - 1], opens_round = lab->forecast_at < lab->round * PLAYERS;
    float values[PLAYERS];
    Pause pause;
    describe(g, &pause);
    if (!lab->plan->agents[bot]->appraise(lab->minds.of[bot], &pause, values)) return NO_MEMORY;
    for (int seat = 0; seat < PLAYERS; seat++) lab->forecast[design->forecast_scale][seat] = values[seat];
    if (opens_round) see_lead(lab, BY_FORECAST, values);
    lab->forecast_at = tick;
    return 0;
}

static void add_course(Lab *lab, const double *shares) {
    Course *course = lab->course;
    const uint32_t winners = WINNERS(lab->g);
    keep_round(lab), read_gauges(lab);
    course->games++, course->rounds += lab->round_count;
    for (int lead = 0; lead < LEADS; lead++) course->lead_changes[lead] += lab->changes[lead];
    for (int seat = 0; seat < PLAYERS; seat++) course->weights[winners >> seat & 1]++;
    for (int tenth = 0; tenth < TENTHS; tenth++) {
        const Round *round = tenth < TENTHS - 1 ? lab->rounds + tenth * lab->round_count / (TENTHS - 1) / lab->stride : &lab->now;
        for (int lead = 0; lead < LEADS; lead++) {
            const uint32_t leaders = round->leaders[lead];
            if (!leaders || leaders & (leaders - 1)) continue;
            course->led[lead][tenth]++, course->leader_shares[lead][tenth] += shares[__builtin_ctz(leaders)];
        }
        for (int gauge = 0; gauge < lab->design->gauge_count; gauge++)
            for (int seat = 0; seat < PLAYERS; seat++) course->gauges[gauge][winners >> seat & 1][tenth] += round->gauges[gauge][seat];
    }
}

/* Chance. */

/* The seat that gets the card which chance has just picked, or -1. Its move is the first among the events. */
static int recipient(const Lab *lab) {
    const Machine *g = lab->g;
    for (const int64_t *event = g->events; event < g->events + g->events_used; event += 2 + event[1]) {
        const SiteRole *site = lab->design->sites + event[0];
        if (site->role == TO_OWNER) return event[3] / site->zones_a_seat;
        if (site->role == TO_MOVER || site->role == TO_TABLE)
            return lab->design->is_team ? 0 : site->role == TO_MOVER ? lab->mover : -1;
    }
    return -1;
}

static void play_chance(Lab *lab) {
    Machine *g = lab->g;
    const int count = g->count, is_draw = lab->design->sites[g->site].role == DRAW;
    int64_t total = 0;
    for (int at = 0; at < count; at++) total += g->weights[at];
    const int outcome = g->options[weighted_int32_t(g->weights, count, below(&g->streams[0], total))];
    if (is_draw) memcpy(lab->options, g->options, count * sizeof(int32_t)), memcpy(lab->weights, g->weights, count * sizeof(int32_t));
    resume(g, outcome);
    const int seat = is_draw ? recipient(lab) : -1;
    for (int at = 0; seat >= 0 && at < count; at++)
        note(lab, lab->design->outcome_items[lab->options[at]], seat, (double)lab->weights[at] / total, lab->options[at] == outcome);
}

/* Choices. */

INLINE const VerbItems *verb_of(const Lab *lab, int action) {
    int verb = 0;
    while (lab->plan->verb_ends[verb] <= action) verb++;
    return lab->design->verbs + verb;
}

/* The detail of an action, or its verb if that has no details. */
INLINE int item_of(const Lab *lab, const VerbItems *verb, int action) {
    if (verb->first_detail < 0) return verb->item;
    return lab->design->details[verb->first_detail + (action - verb->first) / verb->stride % verb->size];
}

INLINE int belongs(const Lab *lab, int action, int item) {
    const VerbItems *verb = verb_of(lab, action);
    return verb->item == item || item_of(lab, verb, action) == item;
}

/* The bot's choice among the options that belong to an item, or among those that do not. There must be one. */
static int ask_limited(Lab *lab, int item, int inside) {
    Machine *g = lab->g;
    const int count = g->count, bot = lab->bots[g->player - 1];
    memcpy(lab->options, g->options, count * sizeof(int32_t));
    const int wish = ask_bot(g, lab->plan, lab->line, lab->search, &lab->minds, bot);
    if (wish < 0 || belongs(lab, wish, item) == inside) return wish;
    g->count = 0;
    for (int at = 0; at < count; at++)
        if (belongs(lab, lab->options[at], item) == inside) g->options[g->count++] = lab->options[at];
    if (!lab->design->can_be_limited) return g->options[below(&lab->luck, g->count)];
    return ask_bot(g, lab->plan, lab->line, lab->search, &lab->minds, bot);
}

/* Takes one of the verbs at random, and one of its details. `offered` has each verb, and after it its details. */
static int meddle(Lab *lab, int listed, int verbs) {
    const int32_t *offered = lab->offered;
    const int seat = lab->g->player - 1, chosen = below(&lab->luck, verbs);
    int picked = -1;
    for (int at = 0, verb = 0, details; at < listed; at += 1 + details, verb++) {
        for (details = 0; at + 1 + details < listed && offered[at + 1 + details] >= 0;) details++;
        if (verb == chosen) picked = details ? offered[at + 1 + below(&lab->luck, details)] : ~offered[at];
        if (verbs > 1) note(lab, ~offered[at], seat, 1.0 / verbs, verb == chosen);
        for (int next = at + 1; next <= at + details; next++) note(lab, offered[next], seat, 1.0 / verbs / details, offered[next] == picked);
    }
    return ask_limited(lab, picked, 1);
}

static int open_at_random(Lab *lab) {
    const Machine *g = lab->g;
    const int chosen = below(&lab->luck, g->count);
    for (int at = 0; at < g->count; at++) note(lab, lab->design->first_opening + g->options[at], g->player - 1, 1.0 / g->count, at == chosen);
    return g->options[chosen];
}

INLINE int happens(Lab *lab, double chance) { return below(&lab->luck, 1 << 30) < chance * (1 << 30); }

static int play_choice(Lab *lab) {
    const Design *design = lab->design;
    Machine *g = lab->g;
    const int bot = lab->bots[g->player - 1], count = g->count;
    if (count == 1) return lab->sums[verb_of(lab, g->options[0])->item].forced++, g->options[0];
    const int is_opening = !lab->has_opened;
    lab->has_opened = 1;
    if (is_opening && design->meddling && design->first_opening >= 0 && happens(lab, 0.3)) return open_at_random(lab);
    int listed = 0, verbs = 0, items = 0, singled = 0;
    lab->choices++;
    for (int at = 0; at < count; at++) {
        const VerbItems *verb = verb_of(lab, g->options[at]);
        const int item = item_of(lab, verb, g->options[at]);
        singled += verb->item == design->singled || item == design->singled;
        if (lab->last_seen[item] == lab->choices) continue;
        if (lab->last_seen[verb->item] != lab->choices) lab->offered[listed++] = ~verb->item, verbs++;
        if (item != verb->item) lab->offered[listed++] = item;
        lab->last_seen[verb->item] = lab->last_seen[item] = lab->choices, items++;
    }
    if (singled && singled < count && (bot == 0 || design->is_team)) return ask_limited(lab, design->singled, design->insists);
    if (items > 1 && happens(lab, design->meddling)) return meddle(lab, listed, verbs);
    const int action = ask_bot(g, lab->plan, lab->line, lab->search, &lab->minds, bot);
    lab->course->decisions++, lab->course->options += count;
    for (int at = 0; action >= 0 && at < listed; at++) {
        const int is_verb = lab->offered[at] < 0, item = is_verb ? ~lab->offered[at] : lab->offered[at];
        if ((is_verb ? verbs : items) > 1) lab->sums[item].offered++, lab->sums[item].taken += belongs(lab, action, item);
    }
    return action;
}

/* Tells a verb that gains a card from one that spends it, by the first move that follows it. */
static void see_result(Lab *lab, int action, int seat) {
    const Machine *g = lab->g;
    ItemSums *verb = lab->sums + verb_of(lab, action)->item;
    for (const int64_t *event = g->events; event < g->events + g->events_used; event += 2 + event[1]) {
        const SiteRole *site = lab->design->sites + event[0];
        if (site->role < TO_OWNER) continue;
        verb->moved++, verb->gained += site->role == TO_OWNER && site->is_from_table && event[3] / site->zones_a_seat == seat;
        return;
    }
}

/* Games. */

static void add_notes(Lab *lab) {
    const Machine *g = lab->g;
    const uint32_t winners = g->status == OVER ? WINNERS(g) : 0;
    double results[SCALES][PLAYERS];
    for (int seat = 0; seat < PLAYERS; seat++) {
        results[WINS][seat] = winners >> seat & 1;
        results[SHARE][seat] = winners ? results[WINS][seat] / __builtin_popcount(winners) : 1.0 / PLAYERS;
        results[PAY][seat] = g->status == OVER ? PAYOFF(g, seat) : lab->plan->level;
    }
    if (g->status == OVER && lab->round >= 0) add_course(lab, results[SHARE]);
    for (; lab->noted_count; lab->noted_count--) {
        const int item = lab->noted[lab->noted_count - 1];
        const Note it = lab->notes[item];
        ItemSums *sums = lab->sums + item;
        lab->notes[item] = (Note){0};
        if (g->status == FAULT) continue;
        sums->picked += it.picked > 0, sums->chance += it.chance, sums->chance_squares += it.chance * it.chance;
        for (int scale = 0; scale < SCALES; scale++) {
            double sum = -it.forecast[scale];
            for (int seat = 0; seat < PLAYERS; seat++) sum += it.weights[seat] * results[scale][seat];
            sums->sum[scale] += sum, sums->squares[scale] += sum * sum, sums->products[scale] += sum * it.chance;
        }
    }
}

/* `traits` gets each trait of each seat as play began, or INT32_MIN where it changed later. */
static int play_watched(Lab *lab, int32_t *traits) {
    const Design *design = lab->design;
    const Plan *plan = lab->plan;
    Machine *g = lab->g;
    memset(&lab->mover, 0, offsetof(Lab, rounds) - offsetof(Lab, mover));
    memset(&lab->now, 0, sizeof *lab - offsetof(Lab, now));
    memcpy(lab->forecast, design->usual, sizeof lab->forecast);
    lab->mover = lab->round = lab->forecast_at = -1, lab->stride = 1, lab->luck = mix(g->streams[0]);
    TELL_MINDS(&lab->minds, plan, begin);
    g->events_used = 0;
    for (begin(g); g->status <= CHANCE;) {
        if (g->out_of_memory) return NO_MEMORY;
        if (lab->line->stop) return STOPPED;
        if (g->events_used) TELL_MINDS(&lab->minds, plan, hear, g->events, g->events_used);
        for (const int64_t *event = g->events; event < g->events + g->events_used; event += 2 + event[1])
            if (design->sites[event[0]].role == TURN) lab->mover = event[2] - 1;
        g->events_used = 0;
        if (watch_pause(lab, traits)) return NO_MEMORY;
        if (g->status == CHANCE) {
            play_chance(lab);
            continue;
        }
        const int seat = g->player - 1, action = play_choice(lab);
        if (action < 0) return action;
        resume(g, action);
        see_result(lab, action, seat);
    }
    check_traits(lab, traits);
    add_notes(lab);
    return 0;
}

/* Adds to `sums`, `course` and `covered`. `fault` gets the site and values of the first fault. Gives 0, or why the batch
 * was given up. */
EXPORT int rk_experiment(const Plan *plan, Line *line, int watch, uint64_t seed, int64_t first, int64_t count,
                         Totals *totals, int32_t *rows, const Design *design, ItemSums *sums, Course *course,
                         int32_t *traits, uint8_t *covered, int64_t *fault) {
    Lab *lab = calloc(1, sizeof *lab);
    if (!lab) return NO_MEMORY;
    lab->design = design, lab->plan = plan, lab->line = line, lab->sums = sums, lab->course = course;
    Machine *g = lab->g = open_game();
    lab->notes = calloc(design->item_count + 1, sizeof *lab->notes);
    lab->noted = calloc(design->item_count + 1, sizeof *lab->noted);
    lab->last_seen = calloc(design->item_count + 1, sizeof *lab->last_seen);
    int trouble = g && lab->notes && lab->noted && lab->last_seen && open_minds(&lab->minds, plan, line) ? 0 : NO_MEMORY;
#ifdef FAST_MAIN
    if (!(lab->search = new_search(plan, line))) trouble = NO_MEMORY;
#endif
    clear_totals(totals);
    for (int64_t i = 0; i < count && !trouble; i++) {
        g->watch = watch, g->manual = 1;
        seed_streams(g, seed, first + i);
        seat_bots(lab->bots, plan->rotate ? first + i : 0);
        if ((trouble = play_watched(lab, traits + i * design->trait_count * PLAYERS))) break;
        if (g->status == FAULT && !totals->outcomes[ERROR]) fault[0] = g->fault_site, memcpy(fault + 1, g->fault_values, sizeof g->fault_values);
        add_game(totals, g, first + i, rows + i * (2 + COLUMNS));
        for (int mark = 0; mark < design->marks; mark++) covered[mark] |= ((const uint8_t *)&g->b)[design->covered_offset + mark];
    }
#ifdef FAST_MAIN
    free_search(lab->search);
#endif
    TELL_MINDS(&lab->minds, plan, close);
    close_game(g), free(lab->notes), free(lab->noted), free(lab->last_seen), free(lab);
    return trouble;
}
