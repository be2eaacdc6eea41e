/* What a seat knows, as a vector of whole numbers called cells. bots/learning/features.py lays them out.
 *
 * The first cells are the seat's memory, which follows the events that it hears. The next are read from the parts of the
 * position that it sees. Players are counted from the seat, which is always 1. */

enum { VALUES, ITEMS, FOLLOW };

/* One step of looking at a position. Offsets are in bytes, from the start of the position or of a paused call. */
typedef struct {
    int32_t op, to, offset, width, count, holds_players;
    /* ITEMS: where the length is and goes; the tally at `to`, of `count` values from `low` on; the first few in order. */
    int32_t length_offset, length_width, length_to, low, places, places_to, from_top;
    /* FOLLOW: the cell `offset`, moved on by `count` for each member before the one that `pointer` holds. */
    int32_t pointer;
    /* In a paused call, who knows it: a player, or the one who is at an offset. Both are -1 if all do. */
    int32_t knower, knower_offset;
} Read;

typedef struct {
    int32_t size, cell, first_read, last_read, is_hidden;
} Call;

/* A zone of cards. The `decks` zones from `first` on belong to its deck. */
typedef struct {
    int32_t kinds, ledger, first, decks;
} Zone;

enum { UNHEARD, MOVED, GATHERED, CHOSE, SHOWN, LISTED };

/* How to take the events of one site: the first zones of its two ends, or a range of `Features.shown`. */
typedef struct {
    int32_t kind, source, target;
} Site;

/* One value of a `show`. A list is tallied, over `count` values from `low` on. */
typedef struct {
    int32_t to, low, count, holds_players;
} Shown;

typedef struct {
    int64_t players, position_bytes, watch, has_chance;
    int64_t remembered, observed; /* how many cells are memory, and how many are memory or read */
    int64_t stack_offset, stack_width, top_offset, top_width;
    int64_t zone_count, ledger_size, verb_count;
    /* The first cells of: each player's last verb and last action; the options of each verb; each action. Or -1. */
    int64_t last_verbs, last_actions, verb_cells, action_cells;
    /* With no secrets: the entry by which the rules measure a player, and the cells for each player and for the lead. */
    int64_t measure, measure_cells;
    const Read *reads;
    const int32_t *seat_reads; /* where each seat's reads start, and where the last end */
    const Call *calls;
    const Zone *zones;
    const int32_t *zone_cells;   /* by seat and zone: the cells that show its ledger, or -1 */
    const int32_t *first_ledger; /* the cards of each zone at the start */
    const Site *sites;
    const Shown *shown;
    const int32_t *verb_ends;
} Features;

enum { MOST_OFFERED = 8, MOST_LISTED = 256 };

/* For each seat: the cells of its memory, the cards that it last saw go into each zone, and for each zone the one from
 * which a card last came unseen. */
typedef struct {
    int32_t *cells, *ledgers, *feeders;
    int32_t listed[MOST_LISTED], listed_count;
} Memory;

static int open_memory(Memory *memory, const Features *f) {
    memory->cells = malloc((f->players * (f->remembered + f->ledger_size + f->zone_count) + 1) * sizeof(int32_t));
    if (!memory->cells) return 0;
    memory->ledgers = memory->cells + f->players * f->remembered;
    memory->feeders = memory->ledgers + f->players * f->ledger_size;
    return 1;
}

static void clear_memory(Memory *memory, const Features *f) {
    memset(memory->cells, 0, f->players * f->remembered * sizeof(int32_t));
    memory->listed_count = 0;
    for (int seat = 0; seat < f->players; seat++) {
        memcpy(memory->ledgers + seat * f->ledger_size, f->first_ledger, f->ledger_size * sizeof(int32_t));
        for (int zone = 0; zone < f->zone_count; zone++) memory->feeders[seat * f->zone_count + zone] = zone;
    }
}

INLINE int32_t from_seat(int32_t player, int seat, int players) {
    return !player ? 0 : player > seat ? player - seat : player - seat + players;
}

INLINE int verb_of(const Features *f, int action) {
    int verb = 0;
    while (f->verb_ends[verb] <= action) verb++;
    return verb;
}

/* A card that was not known to be in `zone` came from where that zone was last fed, or else from wherever it was. */
static void see_leave(const Features *f, int32_t *ledger, const int32_t *feeders, int zone, int card) {
    const Zone *zones = f->zones;
    for (int hops = 0; hops < 4 && !ledger[zones[zone].ledger + card]; hops++) zone = feeders[zone];
    for (int other = zones[zone].first, end = other + zones[zone].decks; !ledger[zones[zone].ledger + card]; other++) {
        if (other == end) return;
        zone = other;
    }
    ledger[zones[zone].ledger + card]--;
}

static void see_shown(const Features *f, const Memory *memory, const Site *site, const int64_t *values, int seat) {
    int32_t *cells = memory->cells + seat * f->remembered;
    int listed = 0;
    for (const Shown *shown = f->shown + site->source; shown < f->shown + site->target; shown++, values++) {
        if (!shown->count) {
            cells[shown->to] = shown->holds_players ? from_seat(*values, seat, f->players) : *values;
            continue;
        }
        memset(cells + shown->to, 0, shown->count * sizeof *cells);
        for (int left = *values; left > 0 && listed < memory->listed_count; left--) {
            const int32_t item = memory->listed[listed++];
            const int64_t at = (int64_t)(shown->holds_players ? from_seat(item, seat, f->players) : item) - shown->low;
            if (0 <= at && at < shown->count) cells[shown->to + at]++;
        }
    }
}

/* A seat learns a card, a choice or a value only if it is in the event's audience. See `Site` in ir/program.py. */
static void hear(Memory *memory, const Features *f, const int64_t *events, int64_t used) {
    for (const int64_t *event = events; event < events + used; event += 2 + event[1]) {
        const Site *site = f->sites + event[0];
        const int64_t *values = event + 2;
        if (site->kind == LISTED) {
            if (memory->listed_count < MOST_LISTED) memory->listed[memory->listed_count++] = values[0];
            continue;
        }
        for (int seat = 0; site->kind != UNHEARD && seat < f->players; seat++) {
            int32_t *ledger = memory->ledgers + seat * f->ledger_size, *feeders = memory->feeders + seat * f->zone_count;
            if (site->kind == MOVED) {
                const int source = site->source + values[0], target = site->target + values[1];
                if (values[3] >> seat & 1) {
                    see_leave(f, ledger, feeders, source, values[2] - 1);
                    ledger[f->zones[target].ledger + values[2] - 1]++;
                } else {
                    feeders[target] = source;
                }
            } else if (site->kind == GATHERED) {
                const Zone *source = f->zones + site->source + values[0], *target = f->zones + site->target + values[1];
                for (int card = 0; card < source->kinds; card++)
                    ledger[target->ledger + card] += ledger[source->ledger + card], ledger[source->ledger + card] = 0;
            } else if (site->kind == CHOSE && values[2] >> seat & 1) {
                int32_t *cells = memory->cells + seat * f->remembered + from_seat(values[0], seat, f->players) - 1;
                cells[f->last_verbs] = verb_of(f, values[1]) + 1;
                if (f->last_actions >= 0) cells[f->last_actions] = values[1] + 1;
            } else if (site->kind == SHOWN && values[0] >> seat & 1) {
                see_shown(f, memory, site, values + 1, seat);
            }
        }
        memory->listed_count = 0;
    }
}

INLINE int32_t number_at(const char *at, int width) {
    int16_t two;
    int32_t four;
    int64_t eight;
    if (width == 1) return *(const int8_t *)at;
    if (width == 2) return memcpy(&two, at, 2), two;
    if (width == 4) return memcpy(&four, at, 4), four;
    return memcpy(&eight, at, 8), (int32_t)most(least(eight, INT32_MAX), INT32_MIN);
}

INLINE void read_one(const Read *read, const char *restrict base, int32_t *restrict cells, int seat, int players) {
    const char *at = base + read->offset;
    const int width = read->width, count = read->count;
    int32_t *to = cells + read->to;
    if (read->op == VALUES) {
        if (width == 1) for (int i = 0; i < count; i++) to[i] = (int8_t)at[i];
        else for (int i = 0; i < count; i++) to[i] = number_at(at + i * width, width);
        if (read->holds_players) for (int i = 0; i < count; i++) to[i] = from_seat(to[i], seat, players);
    } else if (read->op == FOLLOW) {
        if (cells[read->pointer]) *to = cells[read->offset + (cells[read->pointer] - 1) * count];
    } else {
        const int length = cells[read->length_to] = number_at(base + read->length_offset, read->length_width);
        memset(to, 0, count * sizeof *to);
        for (int i = 0; i < (count ? length : least(length, read->places)); i++) {
            int32_t item = number_at(at + (read->from_top ? length - 1 - i : i) * width, width);
            if (read->holds_players) item = from_seat(item, seat, players);
            if ((uint64_t)((int64_t)item - read->low) < (uint64_t)count) to[item - read->low]++;
            if (i < read->places) cells[read->places_to + i] = item;
        }
    }
}

/* The paused calls, and those of their locals that the chooser knows. Nothing, if a secret of another led there. */
static void read_calls(const Features *f, const char *position, int32_t *cells, int seat) {
    const int width = f->stack_width;
    const char *stack = position + f->stack_offset;
    int top = number_at(position + f->top_offset, f->top_width);
    for (int at = top; at;) {
        const Call *call = f->calls + number_at(stack + (at - 1) * width, width) - 1;
        if (call->is_hidden) return;
        at -= call->size;
    }
    while (top) {
        const Call *call = f->calls + number_at(stack + (top - 1) * width, width) - 1;
        top -= call->size;
        if (call->cell >= 0) cells[call->cell] = 1;
        const char *base = stack + top * width;
        for (const Read *read = f->reads + call->first_read; read < f->reads + call->last_read; read++) {
            const int knower = read->knower_offset < 0 ? read->knower : number_at(base + read->knower_offset, width);
            if (knower < 0 || knower == seat + 1) read_one(read, base, cells, seat, f->players);
        }
    }
}

static void read_measure(const Features *f, const Environment *environment, void *game, int seat, int32_t *cells) {
    float values[MOST_PLAYERS], rival = -1e9f;
    if (!environment->measure(game, f->measure, values)) return;
    for (int other = 0; other < f->players; other++) {
        const float value = values[other] = values[other] < -1e9f ? -1e9f : values[other] > 1e9f ? 1e9f : values[other];
        cells[from_seat(other + 1, seat, f->players) - 1] = value;
        if (other != seat && value > rival) rival = value;
    }
    if (f->players > 1) cells[f->players] = values[seat] - rival;
}

/* Writes a seat's `observed` cells. If the game has secrets, it must be the seat that chooses. */
static void observe(const Features *f, const Memory *memory, const Pause *pause, int seat, int32_t *restrict cells) {
    memcpy(cells, memory->cells + seat * f->remembered, f->remembered * sizeof *cells);
    memset(cells + f->remembered, 0, (f->observed - f->remembered) * sizeof *cells);
    cells[f->remembered] = seat + 1;
    for (int zone = 0; zone < f->zone_count; zone++) {
        const int32_t to = f->zone_cells[seat * f->zone_count + zone], *ledger = memory->ledgers + seat * f->ledger_size;
        if (to >= 0) memcpy(cells + to, ledger + f->zones[zone].ledger, f->zones[zone].kinds * sizeof *cells);
    }
    read_calls(f, pause->position, cells, seat);
    for (const Read *read = f->reads + f->seat_reads[seat]; read < f->reads + f->seat_reads[seat + 1]; read++)
        read_one(read, pause->position, cells, seat, f->players);
    for (int i = 0; pause->player == seat + 1 && i < pause->count; i++) {
        cells[f->verb_cells + verb_of(f, pause->options[i])] = 1;
        if (f->action_cells >= 0 && pause->count <= MOST_OFFERED) cells[f->action_cells + pause->options[i]] = 1;
    }
}
