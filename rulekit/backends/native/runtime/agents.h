/* What a game's library and the learner's library know of each other. The learner is built once, for all games. */

/* Where a game stands. The events are those since the pause before. */
typedef struct {
    int32_t status, player, count, turns;
    const int32_t *options;
    const char *position;
    const int64_t *events;
    int64_t events_used;
    void *game;
} Pause;

/* A game, for code that was built without it. A `game` is a machine. */
typedef struct {
    void *(*open)(void); /* NULL if there is no memory */
    void (*close)(void *game);
    void (*begin)(void *game, int watch, uint64_t seed, uint64_t index, Pause *pause);
    void (*step)(void *game, int action, Pause *pause);
    /* Makes `game` a copy of `real` that watches nothing, with chance of its own, or pausing at chance. */
    void (*branch)(void *game, const void *real, int manual, uint64_t luck, Pause *pause);
    /* For a game that is over: gives a bit for each winner, and writes the payoffs if the game has its own. */
    uint32_t (*result)(const void *game, float *payoffs);
    /* The action of a strategy, or a negative number at a fault. Play must go on with that action. */
    int (*advise)(void *game, int entry);
    /* Writes what an entry, such as the estimate, gives for each seat. Gives 0 at a fault. */
    int (*measure)(void *game, int entry, float *values);
} Environment;

/* A bot that lives in another library. One `mind` plays any seats of one game at a time, and keeps them apart. */
typedef struct {
    void *(*open)(const void *bot, const Environment *environment, const volatile int64_t *stop);
    void (*close)(void *mind);
    void (*begin)(void *mind);
    void (*hear)(void *mind, const int64_t *events, int64_t used);
    /* Takes one number from `stream`, unless there is only one option. Gives a negative number if memory runs out. */
    int (*choose)(void *mind, const Pause *pause, const void *game, uint64_t *stream);
    /* Writes the payoff that the chooser expects for each seat. Gives 0 if memory runs out. */
    int (*appraise)(void *mind, const Pause *pause, float *payoffs);
} Agent;
