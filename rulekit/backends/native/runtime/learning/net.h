/* The net: from a seat's cells to a value for each player and a chance for each option.
 *
 * Each cell selects rows of the first layer, whose sum is kept for each seat and changed only where cells have changed.
 * A second, narrow layer follows. An option is the sum of narrow rows for its verb, its arguments, their attributes and
 * the cells that they point at, and its logit is the product of that sum with the second layer.
 * Before this stand WIDE and NARROW, the sizes of the two layers. */

enum { WIDES = WIDE / LANES, NARROWS = NARROW / LANES };
enum { BLOCK = 64 };         /* the cells that are compared at once */
enum { STEP = 16 };          /* the levels between two knots of a number */
enum { MOST_WEIGHED = 512 }; /* of more options than this, a sample is weighed */
#define LEAK 0.1f

typedef struct { Floats at[WIDES]; } Wide;
typedef struct { Floats at[NARROWS]; } Narrow;

/* A name selects one row. A number has a level, from `levels`, and takes in the rows that lie between that and the level
 * of its usual value. `links` lead to the sums that the cell counts in: for a name, one list for each value. */
typedef struct {
    int32_t is_name, row, low, high, shift, levels, usual, links;
} Cell;

typedef struct { int32_t to, weight; } Link;

typedef struct { int32_t first, row, own_rows, first_argument, last_argument; } Verb;

/* For each value, `lists` has a range of `parts`. A pick has a table of `binomials`, and a row for each size. */
typedef struct {
    int32_t stride, size, low, values, holds_players, lists, first_pointer, last_pointer, most, binomials, size_rows;
} Argument;

/* For each value of an argument, `lists` has a cell, or -1. That cell picks one of the rows from `row` on.
 * Or `holder` is a cell, and `row` says that it holds the value. */
typedef struct { int32_t lists, holder, row; } Pointer;

/* In the order of `Wiring.native` in bots/learning/wiring.py. */
typedef struct {
    const Features *features;
    int64_t cell_count, wide_rows, option_rows; /* the rows for one seat */
    int64_t most_parts;                         /* of one option */
    int64_t by_seat;                            /* whether each seat has rows of its own */
    int64_t simulations;                        /* of the search; 0 for none */
    int64_t foresight;                          /* how many options are tried out and valued; 0 for none */
    double temperature;
    /* A value is (payoff - centre) / spread. `nothing` is the payoff of a game that was cut off. */
    double centre, spread, nothing;
    int64_t has_payoffs, has_rivals;
    const Cell *cells;
    const int32_t *levels, *link_lists;
    const Link *links;
    const Verb *verbs;
    const Argument *arguments;
    const Pointer *pointers;
    const int32_t *lists, *parts, *binomials;
    Wide *wide;     /* row 0 of a seat is the bias */
    Narrow *narrow; /* the second layer, its bias, two rows for each player, and the rows of options */
} Net;

typedef struct { int32_t row; float amount; } Change;

typedef struct {
    Narrow sum;
    float logit, chance;
    int32_t action, parts_end;
} Option;

/* What the net worked out at one choice. Its changes and options start where those of the moment before end. */
typedef struct {
    Wide wide;
    Narrow narrow; /* training leaves its gradient here */
    int32_t seat, count, changes_end, options_end, chosen, turns;
} Moment;

typedef struct {
    const Net *net;
    const Environment *environment;
    Memory memory;
    void *block;
    /* Each seat has two slots, the second for trials: cells as last seen, their levels, and the sum of their rows. */
    int32_t *seen, *levels, *fresh;
    /* How a slot starts: the usual cells, their levels, and the sums of those cells, which need not be usual. */
    int32_t *usual, *usual_levels, *usual_sums;
    Wide sums[2 * MOST_PLAYERS];
    uint64_t awake;
    int64_t trials;
    LIST(Moment) moments;
    LIST(Change) changes;
    LIST(Option) options;
    LIST(int32_t) parts;
} Mind;

INLINE int64_t padded(int64_t count) { return (count / BLOCK + 1) * BLOCK; }

static void close_mind(Mind *m) {
    free(m->memory.cells), free(m->block);
    free(m->moments.items), free(m->changes.items), free(m->options.items), free(m->parts.items);
}

INLINE void forget_moments(Mind *m) { m->moments.used = m->changes.used = m->options.used = m->parts.used = 0; }

static void begin_mind(Mind *m) {
    clear_memory(&m->memory, m->net->features);
    forget_moments(m);
    m->awake = 0;
}

INLINE int32_t level_of(const Net *net, const Cell *cell, int32_t value) {
    value = value < cell->low ? cell->low : value;
    const uint32_t above = (uint32_t)(value > cell->high ? cell->high : value) - cell->low;
    return cell->is_name ? above : net->levels[cell->levels + (above >> cell->shift)];
}

/* Notes the rows that a cell's new value adds and takes away. Gives the end of the changes. */
INLINE Change *relevel(const Net *net, const Cell *cell, int32_t *level, int32_t value, Change *change) {
    const int32_t was = *level, now = *level = level_of(net, cell, value);
    if (cell->is_name) {
        *change = (Change){cell->row + was - 1, -1}, change += was != 0;
        *change = (Change){cell->row + now - 1, 1};
        return change + (now != 0);
    }
    const float unit = (((now - was) >> 31) | 1) * (1.f / STEP); /* a branch here would often be mispredicted */
    const uint32_t end = now > was ? now : was;
    uint32_t at = now > was ? was : now;
    int32_t row = cell->row + at / STEP;
    for (uint32_t next = (at | (STEP - 1)) + 1; next < end; at = next, next += STEP) *change++ = (Change){row++, unit * (int)(next - at)};
    *change = (Change){row, unit * (int)(end - at)};
    return change + (now != was);
}

INLINE void follow_links(const Net *net, int list, uint32_t amount, int32_t *restrict sums) {
    const Link *end = net->links + net->link_lists[list + 1];
    for (const Link *link = net->links + net->link_lists[list]; link < end; link++)
        sums[link->to] = (uint32_t)sums[link->to] + amount * (uint32_t)link->weight;
}

/* Adds what a cell's new value changes to the sums that it counts in. */
INLINE void resum(const Net *net, const Cell *cell, int32_t was, int32_t now, int32_t *sums) {
    if (!cell->is_name) return follow_links(net, cell->links, (uint32_t)now - was, sums);
    follow_links(net, cell->links + level_of(net, cell, was), -1, sums);
    follow_links(net, cell->links + level_of(net, cell, now), 1, sums);
}

/* `m` must be all zeros. Gives 0 if there is no memory. */
static int open_mind(Mind *m, const Net *net, const Environment *environment) {
    const int64_t size = padded(net->cell_count), each = 2 * net->features->players * size;
    m->net = net, m->environment = environment;
    if (!open_memory(&m->memory, net->features) || !(m->block = calloc(2 * each + 4 * size + 16, 4))) return 0;
    m->seen = at_cache_line(m->block), m->levels = m->seen + each, m->fresh = m->levels + each;
    m->usual = m->fresh + size, m->usual_levels = m->usual + size, m->usual_sums = m->usual_levels + size;
    for (int at = 0; at < net->cell_count; at++) {
        const Cell *cell = net->cells + at;
        m->usual[at] = cell->usual, m->usual_levels[at] = level_of(net, cell, cell->usual);
        if (cell->links >= 0) resum(net, cell, 0, cell->usual, m->usual_sums);
    }
    return 1;
}

/* A bit for each cell of a block that differs. */
INLINE uint64_t differing(const int32_t *a, const int32_t *b) {
    uint64_t same = 0;
#if VECTOR_BITS == 512
    EACH(i, BLOCK / LANES)
        same |= (uint64_t)(uint16_t)__builtin_ia32_cmpd512_mask(((const Ints *)a)[i], ((const Ints *)b)[i], 0, -1) << i * LANES;
#elif VECTOR_BITS == 256
    EACH(i, BLOCK / LANES)
        same |= (uint64_t)__builtin_ia32_movmskps256((Floats)(((const Ints *)a)[i] == ((const Ints *)b)[i])) << i * LANES;
#else
    if (!memcmp(a, b, BLOCK * sizeof *a)) return 0;
    for (int i = 0; i < BLOCK; i++) same |= (uint64_t)(a[i] == b[i]) << i;
#endif
    return ~same;
}

/* The sums start at a multiple of BLOCK, so they are compared last. Inlined, this would run out of registers. */
static __attribute__((noinline)) Change *note_changes(const Net *restrict net, int32_t *restrict seen, int32_t *restrict levels,
                                                      int32_t *restrict fresh, Change *restrict change) {
    for (int64_t block = 0; block < net->cell_count; block += BLOCK) {
        for (uint64_t bits = differing(seen + block, fresh + block); bits; bits &= bits - 1) {
            const int64_t at = block + __builtin_ctzll(bits);
            const Cell *cell = net->cells + at;
            if (cell->links >= 0) resum(net, cell, seen[at], fresh[at], fresh);
            change = relevel(net, cell, levels + at, seen[at] = fresh[at], change);
        }
    }
    return change;
}

/* Brings a slot's cells up to date. */
static Change *refresh_cells(Mind *m, const Pause *pause, int seat, int slot, Change *change) {
    const Net *net = m->net;
    const int64_t count = net->cell_count, observed = net->features->observed;
    int32_t *seen = m->seen + slot * padded(count), *levels = m->levels + slot * padded(count), *fresh = m->fresh;
    const int is_awake = m->awake >> slot & 1;
    if (!is_awake) {
        memcpy(seen, m->usual, count * sizeof *seen), memcpy(levels, m->usual_levels, count * sizeof *levels);
        memset(&m->sums[slot], 0, sizeof(Wide)), m->awake |= 1ull << slot;
        *change++ = (Change){0, 1};
    }
    observe(net->features, &m->memory, pause, seat, fresh);
    if (net->features->measure >= 0) read_measure(net->features, m->environment, pause->game, seat, fresh + net->features->measure_cells);
    memcpy(fresh + observed, (is_awake ? seen : m->usual_sums) + observed, (count - observed) * sizeof *fresh);
    return note_changes(net, seen, levels, fresh, change);
}

INLINE Wide *wide_rows(const Net *net, Wide *all, int seat) { return all + net->by_seat * seat * net->wide_rows; }
INLINE int64_t first_option_row(const Net *net, int seat) {
    return WIDE + 1 + 2 * net->features->players + net->by_seat * seat * net->option_rows;
}

/* Adds a moment with both layers worked out, and no options yet. NULL if there is no memory. */
static Moment *look_as(Mind *m, const Pause *pause, int seat, int slot) {
    const Net *net = m->net;
    if (!RESERVE(m->moments, 1) || !RESERVE(m->changes, net->wide_rows + net->cell_count)) return NULL;
    Change *change = m->changes.items + m->changes.used, *end = refresh_cells(m, pause, seat, slot, change);
    const Wide *rows = wide_rows(net, net->wide, seat);
    Wide sum = m->sums[slot];
    for (; change < end; change++) EACH(i, WIDES) sum.at[i] += rows[change->row].at[i] * change->amount;
    m->sums[slot] = sum;
    Moment *moment = m->moments.items + m->moments.used++;
    EACH(i, WIDES) moment->wide.at[i] = WHERE(sum.at[i] > 0, sum.at[i], sum.at[i] * LEAK);
    const float *units = (const float *)&moment->wide;
    const Narrow *layer = net->narrow;
    Narrow even = layer[WIDE], odd = {0};
    _Pragma("GCC unroll 4") for (int unit = 0; unit < WIDE; unit += 2) EACH(i, NARROWS) {
        even.at[i] += layer[unit].at[i] * units[unit];
        odd.at[i] += layer[unit + 1].at[i] * units[unit + 1];
    }
    EACH(i, NARROWS) {
        const Floats both = even.at[i] + odd.at[i];
        moment->narrow.at[i] = WHERE(both > 0, both, both * LEAK);
    }
    moment->narrow.at[NARROWS - 1][LANES - 1] = 1; /* the bias of values and logits */
    moment->seat = seat, moment->turns = pause->turns, moment->count = 0;
    moment->changes_end = m->changes.used = end - m->changes.items;
    return moment;
}

INLINE Moment *look(Mind *m, const Pause *pause) { return look_as(m, pause, pause->player - 1, pause->player - 1); }

INLINE float dot(const Narrow *a, const Narrow *b) {
    Floats sums[16 / LANES];
    EACH(i, 16 / LANES) sums[i] = a->at[i] * b->at[i];
    EACH(i, NARROWS - 16 / LANES) sums[i % (16 / LANES)] += a->at[i + 16 / LANES] * b->at[i + 16 / LANES];
    return total_of(sums);
}

/* What the chooser expects a seat to get. The players' second rows predict their leads, and serve training only. */
INLINE float value_at(const Net *net, const Moment *moment, int seat) {
    return dot(&moment->narrow, net->narrow + WIDE + from_seat(seat + 1, moment->seat, net->features->players));
}

/* Half of an option's sum is bent at 0, so that its parts can act together. These are the slopes at `sum`. */
#define EIGHT(x) x, x, x, x, x, x, x, x
static const union { float units[16]; Floats at[16 / LANES]; } ABOVE = {{EIGHT(1), EIGHT(LEAK)}}, BELOW = {{EIGHT(LEAK), EIGHT(1)}};
#define SLOPES(sum, i) ((i) < 16 / LANES ? WHERE((sum) > 0, ABOVE.at[(i) % (16 / LANES)], BELOW.at[(i) % (16 / LANES)]) : ALL(1.f))

INLINE int32_t *parts_of_value(const Mind *m, const Argument *argument, int code, int seat, int32_t *part) {
    const Net *net = m->net;
    const int32_t *cells = m->seen + seat * padded(net->cell_count), *levels = m->levels + seat * padded(net->cell_count);
    if (argument->holds_players) code = from_seat(code + argument->low, seat, net->features->players) - argument->low;
    const int32_t *list = net->lists + argument->lists + code;
    for (int at = list[0]; at < list[1]; at++) *part++ = net->parts[at];
    const int value = code + argument->low;
    for (int at = argument->first_pointer; at < argument->last_pointer; at++) {
        const Pointer *pointer = net->pointers + at;
        if (pointer->holder >= 0) {
            *part = pointer->row, part += cells[pointer->holder] == value;
            continue;
        }
        const int cell = net->lists[pointer->lists + code];
        if (cell >= 0 && cells[cell]) *part++ = pointer->row + (net->cells[cell].is_name ? levels[cell] : levels[cell] / STEP);
    }
    return part;
}

/* Writes the rows of an action, and gives their end. See ir/actions.py for how actions are numbered. */
INLINE int32_t *parts_of(const Mind *m, int action, int seat, int32_t *part) {
    const Net *net = m->net;
    const Verb *verb = net->verbs + verb_of(net->features, action);
    const uint32_t number = action - verb->first;
    *part++ = verb->row;
    if (verb->own_rows >= 0) *part++ = verb->own_rows + number;
    for (const Argument *it = net->arguments + verb->first_argument; it < net->arguments + verb->last_argument; it++) {
        int code = verb->last_argument - verb->first_argument == 1 ? number : number / it->stride % it->size;
        if (!it->most) {
            part = parts_of_value(m, it, code, seat, part);
            continue;
        }
        int size = 0;
        for (int found = it->values; code; size++) {
            const int32_t *binomials = net->binomials + it->binomials + (it->most - size - 1) * (it->values + 1);
            while (binomials[found] > code) found--;
            code -= binomials[found];
            part = parts_of_value(m, it, found - 1, seat, part);
        }
        *part++ = it->size_rows + size;
    }
    return part;
}

/* A sample has one from each stretch of the list, and the last option, which often is the way out. */
static int64_t sampled_place(int64_t at, int64_t count, uint64_t *luck) {
    const int64_t start = at * (count - 1) / (MOST_WEIGHED - 1), end = (at + 1) * (count - 1) / (MOST_WEIGHED - 1);
    return at == MOST_WEIGHED - 1 ? start : start + below(luck, end - start);
}

/* Gives the options of the latest moment, each with its logit and its chance. NULL if there is no memory. */
static Option *weigh(Mind *m, const Pause *pause, float temperature, uint64_t *luck) {
    const Net *net = m->net;
    Moment *moment = m->moments.items + m->moments.used - 1;
    const int count = moment->count = least(pause->count, MOST_WEIGHED);
    if (!RESERVE(m->options, count) || !RESERVE(m->parts, (int64_t)count * net->most_parts)) return NULL;
    Option *options = m->options.items + m->options.used;
    const Narrow *rows = net->narrow + first_option_row(net, moment->seat);
    int32_t *part = m->parts.items + m->parts.used;
    float best = -1e30f, total = 0;
    for (int at = 0; at < count; at++) {
        const int64_t place = count == pause->count ? at : sampled_place(at, pause->count, luck);
        Option *option = options + at;
        Narrow sum = {0};
        for (const int32_t *last = parts_of(m, option->action = pause->options[place], moment->seat, part); part < last; part++)
            EACH(i, NARROWS) sum.at[i] += rows[*part].at[i];
        option->sum = sum, option->parts_end = part - m->parts.items;
        EACH(i, NARROWS) sum.at[i] *= SLOPES(sum.at[i], i);
        option->logit = dot(&sum, &moment->narrow);
        best = option->logit > best ? option->logit : best;
    }
    const float sharpness = 1 / temperature;
    for (int at = 0; at < count; at++) total += options[at].chance = falling_exp((options[at].logit - best) * sharpness);
    const float share = 1 / total;
    for (int at = 0; at < count; at++) options[at].chance *= share;
    m->parts.used = part - m->parts.items, moment->options_end = m->options.used += count;
    return options;
}

INLINE int sample(const Option *options, int count, uint64_t *luck) {
    int at = 0;
    for (float rest = fraction(luck); at < count - 1 && (rest -= options[at].chance) >= 0;) at++;
    while (at && !options[at].chance) at--; /* rounding may leave a little over */
    return at;
}

/* The values of a game that has stopped. Without rivals, the default payoff becomes 1 for a win and 0 for none. */
static void judge(const Net *net, const Environment *environment, const void *game, int status, float *values) {
    const int players = net->features->players;
    const uint32_t winners = status == OVER ? environment->result(game, values) : 0;
    for (int seat = 0; seat < players; seat++) {
        if (status != OVER) values[seat] = net->nothing;
        else if (net->has_payoffs) {}
        else if (!net->has_rivals) values[seat] = winners >> seat & 1;
        else values[seat] = winners ? (float)(winners >> seat & 1) / __builtin_popcount(winners) : 1.f / players;
        values[seat] = (values[seat] - (float)net->centre) / (float)net->spread;
    }
}
