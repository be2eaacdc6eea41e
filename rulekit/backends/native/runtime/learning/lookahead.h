/* Tree search that the net guides (PUCT), for games with no secrets. The net's value stands in for a playout.
 * A node is found by a hash of its position, so chance needs no nodes. */

enum { LONGEST_PATH = 64, MOST_NODES = 1 << 20 };
#define EXPLORATION 2.0f
#define SOFTENING 2.0f /* the temperature of the priors: training leaves the net too sure */
#define DELAY 0.995f   /* a result counts for a little less with each choice before it, so a win is taken at once */

/* In a game with no chance, an edge can be proven. Its `sum` is then its value. */
typedef struct { float prior, sum; int32_t visits, action, is_proven; } Edge;
typedef struct { uint64_t key; int32_t edges, count, visits; float value; } Node;

typedef struct {
    const Environment *environment;
    const volatile int64_t *stop;
    void *game;
    Node *nodes; /* open addressing; a free place has no `count` */
    int64_t places;
    LIST(Edge) edges;
} Tree;

static void close_tree(Tree *tree) {
    if (tree->game) tree->environment->close(tree->game);
    free(tree->nodes), free(tree->edges.items);
}

static int open_tree(Tree *tree, int64_t simulations) {
    for (tree->places = 4; tree->places < 2 * least(simulations + 2, MOST_NODES);) tree->places *= 2;
    tree->nodes = malloc(tree->places * sizeof *tree->nodes), tree->game = tree->environment->open();
    return tree->nodes && tree->game;
}

static Node *node_for(Tree *tree, const Net *net, const Pause *pause) {
    uint64_t key = 0;
    for (int64_t at = 0, size = net->features->position_bytes; at < size; at += 8) {
        uint64_t word = 0;
        if (at + 8 <= size) memcpy(&word, pause->position + at, 8);
        else memcpy(&word, pause->position + at, size - at);
        word ^= key, key = draw(&word);
    }
    Node *node;
    for (uint64_t at = key; (node = tree->nodes + (at & (tree->places - 1)))->count && node->key != key;) at++;
    node->key = key;
    return node;
}

/* Fills in a new node, and writes each seat's value. Gives 0 if there is no memory. */
static int expand(Tree *tree, Mind *m, Node *node, const Pause *pause, uint64_t *luck, float *values) {
    forget_moments(m);
    const Moment *moment = look(m, pause);
    const Option *options = moment ? weigh(m, pause, SOFTENING, luck) : NULL;
    if (!options || !RESERVE(tree->edges, moment->count)) return 0;
    for (int seat = 0; seat < m->net->features->players; seat++) values[seat] = value_at(m->net, moment, seat);
    *node = (Node){node->key, tree->edges.used, moment->count, 0, values[moment->seat]};
    for (int at = 0; at < moment->count; at++)
        tree->edges.items[tree->edges.used++] = (Edge){0.8f * options[at].chance + 0.2f / moment->count, 0, 0, options[at].action};
    return 1;
}

INLINE float mean_of(const Edge *edge) { return edge->is_proven ? edge->sum : edge->sum / edge->visits; }

/* Whether nothing can pay more than this, but for the delay. */
INLINE int is_win(const Net *net, const Edge *edge) {
    return edge->is_proven && !net->has_payoffs && edge->sum * net->spread + net->centre > 0.7;
}

INLINE int64_t most_promising(const Tree *tree, const Net *net, const Node *node) {
    const Edge *edges = tree->edges.items + node->edges;
    const float weight = EXPLORATION * sqrtf(node->visits + 1), untried = node->value / (node->visits + 1);
    /* The longer the search, the less it trusts the priors. */
    const float doubt = node->visits / (node->visits + 500.f) / node->count;
    float best = -1e30f;
    int place = 0;
    for (int at = 0; at < node->count; at++) {
        const Edge *edge = edges + at;
        const float bonus = edge->is_proven ? 1e3f * is_win(net, edge) : weight * (edge->prior + doubt) / (1 + edge->visits);
        const float bound = (edge->visits ? mean_of(edge) : untried) + bonus;
        if (bound > best) best = bound, place = at;
    }
    return node->edges + place;
}

/* Whether a proven edge is sure to be the best of its node. */
static int settles(const Tree *tree, const Net *net, const Node *node, const Edge *edge) {
    const Edge *edges = tree->edges.items + node->edges;
    for (const Edge *other = edges; other < edges + node->count && !is_win(net, edge); other++)
        if (!other->is_proven || other->sum > edge->sum) return 0;
    return node->count < MOST_WEIGHED || is_win(net, edge);
}

/* One walk from the root to a new node, or to the end of the game. Gives 0 if there is no memory. */
static int simulate(Tree *tree, Mind *m, const void *real, uint64_t *luck, int64_t *nodes_left) {
    struct { Node *node; int64_t edge; int seat; } path[LONGEST_PATH];
    const Environment *environment = tree->environment;
    float values[MOST_PLAYERS];
    int depth = 0;
    Pause pause;
    environment->branch(tree->game, real, 0, draw(luck), &pause);
    for (int steps = 0;; steps++) {
        if (pause.status != CHOICE || depth == LONGEST_PATH || steps == 100 * LONGEST_PATH) {
            judge(m->net, environment, tree->game, pause.status, values);
            break;
        }
        int action = pause.options[0];
        if (pause.count > 1) {
            Node *node = node_for(tree, m->net, &pause);
            if (!node->count) {
                if (!expand(tree, m, node, &pause, luck, values)) return 0;
                --*nodes_left;
                break;
            }
            path[depth].node = node, path[depth].edge = most_promising(tree, m->net, node), path[depth].seat = pause.player - 1;
            action = tree->edges.items[path[depth++].edge].action;
        }
        environment->step(tree->game, action, &pause);
    }
    const float nothing = (m->net->nothing - m->net->centre) / m->net->spread;
    int is_sure = pause.status == OVER && !m->net->features->has_chance;
    for (float weight = 1; depth--; weight *= DELAY) {
        const float value = nothing + weight * (values[path[depth].seat] - nothing);
        Edge *edge = tree->edges.items + path[depth].edge;
        edge->visits++, path[depth].node->visits++, path[depth].node->value += value;
        if (is_sure) edge->sum = value, edge->is_proven = 1, is_sure = settles(tree, m->net, path[depth].node, edge);
        else if (!edge->is_proven) edge->sum += value;
    }
    return 1;
}

/* The action that was tried most, unless one is proven to be better; or -1 if there is no memory. */
static int look_ahead(Tree *tree, Mind *m, const Pause *pause, const void *real, uint64_t *luck) {
    memset(tree->nodes, 0, tree->places * sizeof *tree->nodes), tree->edges.used = 0;
    float values[MOST_PLAYERS];
    Node *root = node_for(tree, m->net, pause);
    if (!expand(tree, m, root, pause, luck, values)) return -1;
    /* Without this, a game that has no chance would go the same way every time. */
    for (int at = 0; at < root->count; at++) tree->edges.items[at].prior *= 0.25f + 1.5f * fraction(luck);
    int64_t nodes_left = tree->places / 2;
    for (int64_t left = m->net->simulations; left && nodes_left && !*tree->stop; left--)
        if (!simulate(tree, m, real, luck, &nodes_left)) return -1;
    const Edge *open = NULL, *proven = NULL;
    for (const Edge *edge = tree->edges.items; edge < tree->edges.items + root->count; edge++) {
        if (edge->is_proven && (!proven || edge->sum > proven->sum)) proven = edge;
        if (!edge->is_proven && (!open || edge->visits > open->visits)) open = edge;
    }
    const int is_safer = proven && (!open || is_win(m->net, proven) || (open->visits && proven->sum > mean_of(open)));
    return (is_safer ? proven : open)->action;
}
