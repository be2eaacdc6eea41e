/* A trained net as an `Agent`, and what Python asks of one. */

typedef struct {
    Mind mind;
    Tree tree;
} Player;

static void close_player(void *it) {
    Player *player = it;
    if (player) close_mind(&player->mind), close_tree(&player->tree), free(player);
}

static void *open_player(const void *bot, const Environment *environment, const volatile int64_t *stop) {
    const Net *net = bot;
    Player *player = calloc(1, sizeof *player);
    if (!player) return NULL;
    player->tree.environment = environment, player->tree.stop = stop;
    if (open_mind(&player->mind, net, environment) && open_tree(&player->tree, net->simulations)) return player;
    return close_player(player), NULL;
}

static void begin_player(void *it) { begin_mind(&((Player *)it)->mind); }

static void hear_events(void *it, const int64_t *events, int64_t used) {
    Mind *m = &((Player *)it)->mind;
    if (m->net->features->watch) hear(&m->memory, m->net->features, events, used);
}

static int choose(void *it, const Pause *pause, const void *game, uint64_t *stream) {
    Player *player = it;
    Mind *m = &player->mind;
    if (pause->count == 1) return pause->options[0];
    uint64_t luck = draw(stream);
    if (m->net->simulations) return look_ahead(&player->tree, m, pause, game, &luck);
    forget_moments(m);
    const Moment *moment = look(m, pause);
    const Option *options = moment ? weigh(m, pause, m->net->temperature, &luck) : NULL;
    if (!options) return -1;
    if (!m->net->foresight) return options[sample(options, moment->count, &luck)].action;
    const Trials trials = {player->tree.environment, player->tree.game, 0.02f * m->net->temperature};
    const int place = foresee(m, &trials, game, options, moment->count, &luck);
    return place < 0 ? -1 : options[place].action;
}

static int appraise(void *it, const Pause *pause, float *payoffs) {
    Mind *m = &((Player *)it)->mind;
    const Net *net = m->net;
    forget_moments(m);
    const Moment *moment = look(m, pause);
    for (int seat = 0; moment && seat < net->features->players; seat++)
        payoffs[seat] = net->centre + net->spread * value_at(net, moment, seat);
    return moment != NULL;
}

static const Agent AGENT = {open_player, close_player, begin_player, hear_events, choose, appraise};

EXPORT const Agent *rk_agent(void) { return &AGENT; }

/* The cells of the last seat that chose or appraised. */
EXPORT const int32_t *rk_cells(const Player *player) { return player->mind.fresh; }
