/* A seat's view as the tensor of adapters/tensors.py. adapters/writer.py makes the plan. */

enum { SINGLES, HAND, SEVERAL, LENGTH };

/* One field, or for SINGLES `count` of them in a row. Offsets are in bytes, from the start of the position or of a paused
 * call. `names` and `shares` are places in `Layout.numbers`: each value's entry, and what its count is divided by. */
typedef struct {
    int32_t op, to, offset, width, count;
    int32_t names, name_count, item_size, largest, shares;
    int32_t length_offset, length_width, capacity, places, from_top;
    /* It is written only for `seats`, only if the number at `gate` is not 0, and only for the player at `knower`. */
    int32_t seats, gate, gate_width, knower;
    int32_t flag, flag_size; /* the entry that says it is there, and the whole field from there on; or -1 */
} Field;

typedef struct {
    int32_t size, entry, first_field, last_field;
} Call;

typedef struct {
    int64_t size, action_count, variable_count;
    int64_t stack_offset, stack_width, top_offset, top_width;
    const Field *fields; /* those of the variables come first */
    const Call *calls;
    const int32_t *numbers;
    const int32_t *ways;   /* by site, who knows how play got to a choice there: 2 all, 1 the chooser, 0 nobody */
    const int32_t *orders; /* by seat, the entry that comes at each place; NULL to keep their order */
    float *scratch;
} Layout;

INLINE int64_t number_at(const char *at, int width) {
    int16_t two;
    int32_t four;
    int64_t eight;
    if (width == 1) return *(const int8_t *)at;
    if (width == 2) return memcpy(&two, at, 2), two;
    if (width == 4) return memcpy(&four, at, 4), four;
    return memcpy(&eight, at, 8), eight;
}

INLINE void write_single(const Layout *layout, const Field *field, int64_t value, float *to) {
    if (field->names < 0) to[field->name_count] = (double)value / (field->largest ? field->largest : llabs(value) + 10);
    else if (value) to[layout->numbers[field->names + value]] = 1;
}

static void write_field(const Layout *layout, const Field *field, const char *base, int seat, float *tensor) {
    if (!(field->seats >> seat & 1) || (field->gate >= 0 && !number_at(base + field->gate, field->gate_width))) return;
    if (field->knower >= 0 && number_at(base + field->knower, field->width) != seat + 1) return;
    if (field->flag >= 0) memset(tensor + field->flag, 0, field->flag_size * sizeof *tensor), tensor[field->flag] = 1;
    const char *at = base + field->offset;
    const int width = field->width, count = field->count, size = field->item_size;
    float *to = tensor + field->to;
    if (field->op == SINGLES && field->names >= 0 && width == 1) { /* as on most boards; without a branch */
        const int32_t *names = layout->numbers + field->names;
        for (int i = 0; i < count; i++) to[i * size + names[(int)at[i]]] = at[i] != 0;
        return;
    }
    if (field->op == SINGLES) {
        for (int i = 0; i < count; i++) write_single(layout, field, number_at(at + i * width, width), to + i * size);
        return;
    }
    const int length = number_at(base + field->length_offset, field->length_width);
    *to++ = (double)length / field->capacity;
    if (field->op == LENGTH) return;
    for (int i = 0; field->op == HAND && i < count; i++) to[i] = number_at(at + i * width, width);
    for (int i = 0; field->op == SEVERAL && i < length; i++) {
        const int64_t item = number_at(at + (field->from_top ? length - 1 - i : i) * width, width);
        if (field->names >= 0 && item) to[layout->numbers[field->names + item]]++;
        if (i < field->places) write_single(layout, field, item, to + field->name_count + i * size);
    }
    for (int i = 0; i < field->name_count; i++)
        if (to[i]) to[i] = (double)to[i] / layout->numbers[field->shares + i];
}

static void write_tensor(const Layout *layout, const Machine *g, int seat, float *out) {
    float *tensor = layout->orders ? layout->scratch : out;
    const char *position = (const char *)&g->p, *stack = position + layout->stack_offset;
    const int width = layout->stack_width, is_choice = g->status == CHOICE;
    memset(tensor, 0, layout->size * sizeof *tensor);
    tensor[seat] = 1;
    if (is_choice) tensor[PLAYERS + g->player - 1] = 1;
    for (int at = 0; at < layout->variable_count; at++) write_field(layout, layout->fields + at, position, seat, tensor);
    if (!is_choice || layout->ways[g->site] + (g->player == seat + 1) >= 2) {
        for (int top = number_at(position + layout->top_offset, layout->top_width); top;) {
            const Call *call = layout->calls + number_at(stack + (top - 1) * width, width) - 1;
            top -= call->size;
            if (call->entry >= 0) tensor[call->entry] = 1;
            for (int at = call->first_field; at < call->last_field; at++)
                write_field(layout, layout->fields + at, stack + top * width, seat, tensor);
        }
    }
    for (int at = 0; layout->orders && at < layout->size; at++) out[at] = tensor[layout->orders[seat * layout->size + at]];
}

static void write_mask(const Layout *layout, const Machine *g, int seat, int8_t *mask) {
    memset(mask, 0, layout->action_count);
    for (int i = 0; g->status == CHOICE && g->player == seat + 1 && i < g->count; i++) mask[g->options[i]] = 1;
}

typedef struct {
    const Layout *layout;
    float *tensor;
    int8_t *mask;
} Desk;

EXPORT void rk_observe(const Desk *desk, const Machine *g, int seat) {
    write_tensor(desk->layout, g, seat, desk->tensor), write_mask(desk->layout, g, seat, desk->mask);
}
