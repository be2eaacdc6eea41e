// Lays the table out round the seat at the bottom, and keeps it in step with the scene.
const SCALES = [1.5, 1.35, 1.2, 1.1, 1, 0.9, 0.8, 0.72, 0.64, 0.56];
const boarded = Boolean(data.board);
// Where few players have nothing else in front of them, the others' hands lie on the felt.
const facing = !boarded && data.seats.length <= 3 && !data.sheets.length && !data.items.some((item) => item.home.startsWith("mat"));
let scale = 0;

const handOnFelt = (seat) => itemsAt(`hand ${seat}`).filter((item) => table.me === null || (facing && seat !== table.me && item.deck));

function seatPanel(seat) {
  const thing = player(seat);
  const bot = table.server?.names[seat] ?? "human";
  const role = bot !== "human" ? `${bot} bot` : live && seat === table.me && table.server.seats.length === 1 ? "you" : "";
  const said = element("p", "said");
  const avatar = element("span", `avatar ${thing.picture ?? ""}`, !thing.picture && (thing.symbol || seat + 1));
  const head = element("div", "head", avatar, element("div", "", element("h2", "", thing.name, role && element("small", "", role)), said));
  const held = seat === table.me ? [] : itemsAt(`hand ${seat}`).filter((item) => !handOnFelt(seat).includes(item));
  const items = [...itemsAt(`seat ${seat}`), ...held];
  const made = coloured(element("section", "seat", head), thing);
  const score = data.scored && stat({ key: `score${seat}`, form: "number", label: "Score", symbol: "⭐", doc: "" });
  made.append(element("div", "stats", score, items.filter((one) => !one.deck).map(drawItem), items.filter((one) => one.deck).map(drawItem)));
  if (data.scored) {
    const parts = made.appendChild(element("p", "parts"));
    paint([`parts${seat}`], (text) => parts.replaceChildren(text ?? ""));
  }
  Object.assign(made.dataset, { seat, thing: data.seats[seat] });
  paint([`said${seat}`], (text) => said.replaceChildren(...worded(text ?? "")));
  paint(["turn", "result"], () => {
    made.classList.toggle("active", table.scene.turn === seat);
    made.classList.toggle("winner", Boolean(table.scene.result?.winners.includes(seat)));
  });
  return made;
}

const tilesOf = (seat) => data.tiles.flatMap((kind) => kind.members.filter(([, owner]) => owner === seat).map(([key]) => tile(key)));

function mat(seat) {
  const items = [...itemsAt(`mat ${seat}`), ...handOnFelt(seat)];
  const held = [...tilesOf(seat), ...items.map(drawItem)];
  if (!held.length) return "";
  const made = coloured(element("div", "mat", element("div", "laid", held), nameTag(seat)), player(seat));
  made.classList.toggle("single", held.length === 1);
  return made;
}

function layOut() {
  painters = [];
  const count = data.seats.length;
  const bottom = table.me ?? 0;
  const others = Array.from({ length: count - 1 }, (_, step) => (bottom + step + 1) % count);
  const inDock = !boarded && table.me !== null;
  byId("seats").replaceChildren(...(inDock ? others : [...data.seats.keys()]).map(seatPanel));
  byId("far").replaceChildren(...others.map(mat));
  byId("near").replaceChildren(mat(bottom));
  const hand = table.me === null ? [] : itemsAt(`hand ${table.me}`).map(drawItem);
  byId("mine").replaceChildren(inDock ? seatPanel(bottom) : "", element("div", "hand", hand));
  const rolls = element("div");
  rolls.id = "rolls";
  const tiles = data.tiles.map((kind) => kind.members.filter(([, owner]) => owner === null).map(([key]) => tile(key)));
  const rolled = Object.keys(data.dice).length && !data.items.some((item) => item.form === "dice" && item.home === "middle");
  byId("middle").replaceChildren(...[
    ...data.sheets.map((sheet) => (sheet.lengths ? tracks : scoreSheet)(sheet)),
    ...tiles.filter((some) => some.length).map((some) => element("div", "tiles", some)),
    rolled && rolls,
    ...itemsAt("middle").map(drawItem),
    itemsAt("strip").length && element("div", "stats strip", itemsAt("strip").map(drawItem)),
  ].filter(Boolean));
  byId("folded").replaceChildren(...itemsAt("more").map(drawItem));
  paint(["locals"], (locals) => {
    const text = locals?.map(([name, value]) => `${name}: ${value}`).join(" · ");
    byId("locals").replaceChildren(...(text ? worded(`In the rule under way: ${text}`) : []));
  });
  document.body.classList.toggle("tiled", all("#middle .tile").length > 6);
  document.body.classList.toggle("facing", facing);
  hideIdleNumbers();
  paint(["result"], showResult);
  scale = 0;
}

// Where a player has many numbers, those that have been 0 for everyone so far wait out of sight.
function hideIdleNumbers() {
  const numbers = data.items.filter((item) => item.form === "number" && item.home.startsWith("seat"));
  if (numbers.length <= 4 * data.seats.length) return;
  for (const label of new Set(numbers.map((item) => item.label))) {
    const same = numbers.filter((item) => item.label === label);
    const drawn = same.map((item) => document.querySelector(`.stat[data-item="${item.key}"]`));
    drawn.forEach((one) => one.classList.add("idle"));
    paint(same.map((item) => item.key), () => {
      if (same.some((item) => table.scene[item.key])) drawn.forEach((one) => one.classList.remove("idle"));
    });
  }
}

// `changed` has the old value of each key that has changed. Without it, all is drawn afresh.
function redraw(changed) {
  const draw = () => {
    for (const { keys, draw: one } of painters) {
      if (!changed || keys.some((key) => changed.has(key))) one(table.scene[keys[0]], changed?.get(keys[0]));
    }
    for (const key of changed?.keys() ?? []) {
      const update = key.includes(":") && { v: showValues, m: showMarks }[key[0]];
      if (update) all(`.card[data-card="${CSS.escape(key.slice(1))}"]`).forEach((one) => update(one, key.slice(1)));
    }
    showRolls(changed ?? new Map());
    // With little in the middle, that goes to the side, and the players' cards face each other.
    const roomy = document.querySelector("#middle > :is(.row:not([data-name$='.in_play']), .tiles, .sheet, .tracks, #rolls)");
    document.body.classList.toggle("sided", !boarded && !facing && !roomy && Boolean(document.querySelector(".mat :is(.used, .tile)")));
  };
  if (changed) flyCards(changed, draw);
  else draw();
  if (boarded) drawBoard(changed);
}

// Things on the felt are as large as its room allows. They only ever shrink, so the table stays calm.
function fit() {
  const felt = byId("felt");
  const crowded = () => [felt, byId("middle")].some((box) => box.scrollHeight > box.clientHeight + 3);
  if (boarded) scale = Math.max(scale, SCALES.indexOf(1));
  for (; ; scale++) {
    felt.style.setProperty("--scale", SCALES[scale]);
    if (scale === SCALES.length - 1 || !crowded()) break;
  }
}

function fitAfresh() {
  scale = 0;
  fit();
}

function showResult(result) {
  const box = byId("result");
  box.hidden = !result;
  if (!result) return;
  const won = live && table.server.acting.length === 1 && result.winners.includes(table.me);
  const rows = result.rows.map((row) => element("tr", result.winners.includes(row.seat) ? "won" : "",
    element("td", "", result.winners.includes(row.seat) ? "🏆" : result.winners.length ? row.place : ""),
    element("th", "", nameTag(row.seat)), row.values.map((value) => element("td", "", value ?? "–"))));
  const heads = result.heads.length > 0 && element("tr", "heads", element("td"), element("td"), result.heads.map((text) => element("th", "", text)));
  box.replaceChildren(
    element("h2", "", won && result.winners.length === 1 ? "You win!" : named(result.text)),
    result.fault ? element("p", "", worded(result.fault)) : element("table", "", heads, rows),
    element("p", "buttons", live && button("Play again", "primary", () => send({ do: "again" })), button("See the table", "", () => { box.hidden = true; })),
  );
}

// A large copy of the card, or the words of the thing, that is pointed at.
function showLens(target) {
  const lens = byId("lens");
  const key = target?.dataset.thing ?? target?.dataset.about;
  const face = faces.get(faceKey(key));
  const { name, doc, tags = [], numbers = [] } = thingOf(key);
  const words = [...numbers.filter((one) => one[2]).map(([, label, value]) => `${label} ${value}`), ...tags, doc].filter(Boolean);
  const wanted = face ? face.classList.contains("full") : target?.dataset.about && words.length;
  lens.hidden = !wanted || Boolean(target.closest("dialog"));
  if (lens.hidden) return;
  const large = face && (target.querySelector(".face") ?? face).cloneNode(true);
  lens.replaceChildren(large || element("p", "", element("strong", "", name), "\n", words.join("\n")));
  const [box, own] = [target.getBoundingClientRect(), lens.getBoundingClientRect()];
  const above = box.top - own.height - 14;
  const beside = box.right + own.width + 14 < innerWidth ? box.right + 10 : box.left - own.width - 10;
  const left = above >= 0 ? box.left + (box.width - own.width) / 2 : beside;
  lens.style.left = `${Math.max(4, Math.min(left, innerWidth - own.width - 4))}px`;
  lens.style.top = `${above >= 0 ? above : Math.max(4, Math.min(box.top, innerHeight - own.height - 4))}px`;
}

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => showLens(event.target.closest?.(".card, [data-about]")));
}
addEventListener("resize", fitAfresh);
byId("rules").addEventListener("click", () => {
  const cards = [...faces.keys()].map((key) => key.split(":")).filter(([, number]) => number > 0);
  byId("gallery")?.replaceChildren(...cards.map(([deck, number]) => card(deck, Number(number))));
  byId("book").showModal();
});
byId("more").addEventListener("click", () => byId("extras").showModal());
for (const dialog of all("dialog")) {
  dialog.addEventListener("click", (event) => event.target === dialog && event.offsetX < 0 && dialog.close());
}
