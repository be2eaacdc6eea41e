/* Monte Carlo tree search over what each player can see. Needs the stepping and the fast functions.
 *
 * The real options go through heats with equal budgets, after each of which the worse half drops out (sequential
 * halving). So an option that pays rarely but well gets a fair trial. Below them grows a tree, walked by UCT.
 *
 * A node stands for all positions that look the same to the player who chooses there, and is found by a hash of that
 * sight. So chance needs no nodes, move orders that meet share their statistics, and no imagined player acts on a
 * secret of another. Each edge keeps the payoff of the player who chooses, which serves any number of players.
 * The secret picks of others stay out of the tree, and are made at random, as a guess makes those that are past.
 * Otherwise, where all pick at once, the first seat would expect clever rivals and the last seat aimless ones.
 * Where neither chance nor a secret stands between a move and the end, its payoff is proven and replaces the mean. */

enum { MOST_NODES = 1 << 19, MOST_EDGES = 1 << 21, LONGEST_PATH = 128, GUESSES = 8 };
#define EXPLORATION 0.8

typedef struct {
    double sum;
    float mean, uncertainty; /* uncertainty is 1 / sqrt(visits) */
    uint32_t visits, proven;
} Edge;

typedef struct {
    uint64_t key;
    uint32_t edges, count, visits, start;
} Node;

typedef struct {
    double sum, proof;
    int64_t length; /* the actions of its simulations */
    int32_t action, tries, proven, lot;
} Candidate;

/* A choice in the tree, and the state of the chance stream when it was made. */
typedef struct {
    Node *node;
    Edge *edge;
    uint64_t chance;
    int seat;
} Step;

typedef struct {
    Sampler sampler;
    Endgame endgame;
    Node *nodes; /* open addressing; a free place has no `count` */
    Edge *edges;
    int64_t places, nodes_left, edges_used, edges_room;
    /* Each seat's payoffs so far. Their spread sets how much to explore, so the unit of a payoff does not matter. */
    int64_t played;
    double sums[PLAYERS], squares[PLAYERS], spreads[PLAYERS];
    Candidate candidates[MOST_OPTIONS + 1];
    Machine machine;
} Search;

INLINE int64_t places_for(int64_t budget) {
    int64_t places = 4;
    while (places < 2 * least(budget + 1, MOST_NODES)) places *= 2;
    return places;
}

static void free_search(Search *s) {
    if (s) free(s->nodes), free(s->edges), free_endgame(&s->endgame), free(s);
}

/* Room for any search of the plan, or NULL. */
static Search *new_search(const Plan *plan, Line *line) {
    int64_t budget = 1;
    for (int i = 0; i < PLAYERS; i++) budget = most(budget, plan->kinds[i] == MCTS ? plan->details[i] : 0);
    Search *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    s->sampler = (Sampler){.plan = plan, .line = line, .g = &s->machine};
    s->edges_room = least((budget + 1) * MOST_OPTIONS, MOST_EDGES);
    s->nodes = malloc(places_for(budget) * sizeof *s->nodes);
    s->edges = malloc(s->edges_room * sizeof *s->edges);
    return s->nodes && s->edges ? s : (free_search(s), NULL);
}

/* The node of a paused game. It is made if there is room, and otherwise the answer is NULL. */
INLINE Node *node_for(Search *s, const Machine *g) {
    const uint64_t key = sight(g, s->sampler.plan);
    Node *node;
    for (uint64_t at = key; (node = &s->nodes[at & (s->places - 1)])->count; at++)
        if (node->key == key && node->count == (uint32_t)g->count) return node;
    if (!s->nodes_left || s->edges_used + g->count > s->edges_room) return NULL;
    *node = (Node){.key = key, .edges = s->edges_used, .count = g->count};
    memset(s->edges + s->edges_used, 0, g->count * sizeof *s->edges);
    s->nodes_left--, s->edges_used += g->count;
    return node;
}

/* The logarithm to base 2, straight between the powers of 2. */
INLINE double rough_log(uint32_t n) {
    const int whole = 31 - __builtin_clz(n);
    return whole - 1 + (double)n / (1u << whole);
}

/* The place of the option to try next: each once, in a scattered order, and then by its upper confidence bound. */
INLINE int try_next(Search *s, Node *node, int seat, uint64_t *stream) {
    Edge *edges = s->edges + node->edges;
    int place = 0;
    if (node->visits < node->count) {
        if (!node->visits) node->start = below(stream, node->count);
        place = (node->start + node->visits * (uint64_t)2654435761u) % node->count; /* a prime above any count */
    } else {
        const float bonus = EXPLORATION * s->spreads[seat] * sqrt(rough_log(node->visits));
        double best = -1;
        for (uint32_t i = 0; i < node->count; i++) {
            const double bound = edges[i].mean + (double)bonus * edges[i].uncertainty;
            place = bound > best ? (int)i : place;
            best = bound > best ? bound : best;
        }
    }
    /* Counted now, so that a game which comes back to this node in one simulation does not circle for good. */
    node->visits += node->visits < UINT32_MAX;
    edges[place].visits += edges[place].visits < UINT32_MAX;
    if (!edges[place].proven) edges[place].uncertainty = 1 / sqrtf(edges[place].visits);
    return place;
}

INLINE int offers(const Machine *g, const Machine *real, int action) {
    if (!HAS_SECRETS) return 1;
    if (g->status != CHOICE || g->site != real->site || g->player != real->player) return 0;
    for (int i = 0; i < g->count; i++)
        if (g->options[i] == action) return 1;
    return 0;
}

static void learn(Search *s, const double *values) {
    s->played++;
    for (int seat = 0; seat < PLAYERS; seat++) {
        s->sums[seat] += values[seat], s->squares[seat] += values[seat] * values[seat];
        if (s->played > 16 && s->played % 16) continue; /* the spread changes slowly, and is slow to work out */
        const double variance = (s->squares[seat] - s->sums[seat] * s->sums[seat] / s->played) / s->played;
        s->spreads[seat] = variance > 1 ? sqrt(variance) : 1;
    }
}

/* Records that a move is sure to pay this much. Gives whether it is then sure to be the best of its node. */
static int prove(Search *s, Node *node, Edge *edge, double value) {
    edge->proven = 1, edge->mean = value, edge->uncertainty = 0;
    if (value == POINT) { /* nothing can beat it, so it is taken from now on */
        edge->uncertainty = POINT, node->visits = most(node->visits, node->count);
        return 1;
    }
    for (const Edge *other = s->edges + node->edges; other < s->edges + node->edges + node->count; other++)
        if (!other->proven || other->mean > value) return 0;
    return 1;
}

/* Credits the moves of one simulation. `sure` says that nothing was chosen after the last of them. */
INLINE void credit(Search *s, Candidate *candidate, const Step *path, int depth, int sure, const double *values) {
    const uint64_t chance = s->machine.streams[0];
    for (const Step *step = path + depth; step > path; step--) {
        Edge *edge = step->edge;
        if (sure && step->chance == chance) {
            sure = prove(s, step->node, edge, values[step->seat]);
            continue;
        }
        sure = 0;
        edge->sum += values[step->seat];
        if (!edge->proven) edge->mean = edge->sum / edge->visits;
    }
    candidate->tries++, candidate->sum += values[path->seat];
    if (sure && path->chance == chance) candidate->proven = 1, candidate->proof = values[path->seat];
    learn(s, values);
}

/* Tries an action once: a walk down the tree, and a playout. Gives 0 if the estimate has a fault. */
static int simulate(Search *s, Candidate *candidate, uint64_t luck) {
    const Machine *real = s->sampler.real;
    Machine *g = &s->machine;
    Step path[LONGEST_PATH + 1];
    int depth = 0, guesses = 0, known = candidate->tries;
    /* A guess is made again if it would not allow the action, which happens where options depend on secrets. */
    do {
        if (guesses == GUESSES) return 1;
        determinize(&s->sampler, mix(luck + guesses++));
    } while (!offers(g, real, candidate->action));
    const int64_t decisions = COUNTERS(g)[DECISIONS], actions = COUNTERS(g)[ACTIONS];
    path[0] = (Step){.chance = g->streams[0], .seat = real->player - 1};
    resume(g, candidate->action);
    while (known && g->status == CHOICE && depth < LONGEST_PATH) {
        int place = 0;
        if (HAS_SECRETS && g->player != real->player && s->sampler.plan->is_secret[g->site]) {
            place = below(&g->streams[g->player], g->count);
        } else if (g->count > 1) {
            Node *node = node_for(s, g);
            if (!node) break;
            known = node->visits > 0;
            place = try_next(s, node, g->player - 1, &g->streams[g->player]);
            path[++depth] = (Step){node, s->edges + node->edges + place, g->streams[0], g->player - 1};
        }
        g->playout = !known;
        resume(g, g->options[place]);
    }
    play_out(g);
    double values[PLAYERS];
    if (!judge(&s->sampler, values)) return 0;
    const int sure = !HAS_SECRETS && g->status == OVER && COUNTERS(g)[DECISIONS] == decisions + depth + 1;
    credit(s, candidate, path, depth, sure, values);
    candidate->length += COUNTERS(g)[ACTIONS] - actions;
    return 1;
}

/* Among equal proofs the mean decides, which favours a sure win and a loss that is hard to find. */
INLINE double worth(const Candidate *candidate) {
    const double mean = candidate->tries ? candidate->sum / candidate->tries : -1;
    return candidate->proven ? candidate->proof + mean / POINT : mean;
}

static int better_first(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (worth(a) != worth(b)) return worth(a) < worth(b) ? 1 : -1;
    /* Where all is equal, a game that pays anything is best over soon. */
    if (a->sum > 0 && a->length != b->length) return a->length > b->length ? 1 : -1;
    return a->lot - b->lot;
}

/* Whether an action ends an imagined game at once, with the best payoff there is. */
static int wins_at_once(Search *s, int action, uint64_t luck) {
    Machine *g = &s->machine;
    double values[PLAYERS];
    determinize(&s->sampler, luck);
    if (!offers(g, s->sampler.real, action) || resume(g, action) != OVER) return 0;
    return judge(&s->sampler, values) && values[s->sampler.real->player - 1] == POINT;
}

/* Puts the options in a random order, which breaks ties. Gives how many of them the budget can weigh. */
static int draw_candidates(Search *s, const Machine *real, int64_t budget, uint64_t *stream) {
    for (int i = 0; i < real->count; i++) {
        const int other = (int)below(stream, i + 1);
        s->candidates[i] = (Candidate){.action = s->candidates[other].action, .lot = i};
        s->candidates[other].action = real->options[i];
    }
    const int weighed = (int)least(real->count, most(budget / 3, least(budget, 2)));
    for (int i = weighed, next = 0; i < real->count && next < weighed && !s->sampler.line->stop; i++)
        if (wins_at_once(s, s->candidates[i].action, mix(*stream + i))) s->candidates[next++].action = s->candidates[i].action;
    return weighed;
}

/* The action for the player who must choose. Of `real` it uses what that player knows, and one number from `stream`. */
static int search(Search *s, const Machine *real, int64_t budget, uint64_t *stream) {
    if (real->count == 1) return real->options[0];
    uint64_t luck = mix(below(stream, INT64_MAX));
    s->sampler.real = real;
    if (s->sampler.plan->estimate >= 0 && !find_scale(&s->sampler, mix(~luck))) return BOT_FAULT;
    s->places = places_for(budget), s->nodes_left = s->places / 2, s->edges_used = 0, s->played = 0;
    memset(s->nodes, 0, s->places * sizeof *s->nodes);
    for (int seat = 0; seat < PLAYERS; seat++) s->sums[seat] = s->squares[seat] = 0, s->spreads[seat] = 1;
    const int weighed = draw_candidates(s, real, budget, &luck);
    const int64_t most_steps = ENDGAME_STEPS * budget;
    for (int left = weighed; left > 1 && budget >= left; left = (left + 1) / 2) {
        const int heats = 32 - __builtin_clz(left - 1);
        for (int64_t each = most(budget / heats / left, 1); each; each--, budget -= left) {
            /* All candidates meet the same cards and dice, so that luck cancels when they are compared. */
            luck = mix(luck + GAMMA);
            for (int i = 0; i < left; i++) {
                if (s->sampler.line->stop) return STOPPED;
                if (!simulate(s, s->candidates + i, luck)) return BOT_FAULT;
            }
        }
        qsort(s->candidates, left, sizeof *s->candidates, better_first);
    }
    const Candidate *best = s->candidates;
    if (HAS_SECRETS || PLAYERS > 2 || best->length > ENDGAME_LENGTH * best->tries || (best->proven && best->proof == POINT))
        return best->action;
    int32_t *order = s->machine.options;
    for (int i = 0; i < weighed; i++) order[i] = s->candidates[i].action;
    return order[solve_endgame(&s->endgame, &s->sampler, order, weighed, most_steps)];
}
