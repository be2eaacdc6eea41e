// The narration so far, a block for each frame, with the players' notes.
const log = byId("log");
let notesShown = "";
// A long story makes every move slow to draw, so its start waits behind a button.
let mostBlocks = 150;

function line(text) {
  const words = text.trim().replace(/ chooses: /, ": ").replace(/ \(from .* to .*\)$/, "").replace(/^\p{Ll}(?=\p{L})/u, (first) => first.toUpperCase());
  return element("p", text.startsWith(" ") ? "" : "turn", worded(words));
}

function block(number) {
  const notes = table.notes.filter((note) => note.frame === number);
  const made = element("div", "", table.frames[number].says.map(line), notes.map((note) => element("p", "note", nameTag(note.seat), " ", note.text)));
  made.dataset.frame = number;
  return made;
}

function showStory(afresh) {
  const notes = JSON.stringify(table.notes);
  if (afresh || notes !== notesShown) log.replaceChildren();
  notesShown = notes;
  const first = Math.max(table.shown + 1 - mostBlocks, 0);
  const frameOf = (one) => Number(one.dataset.frame);
  [...log.children].filter((one) => frameOf(one) < first || frameOf(one) > table.shown).forEach((one) => one.remove());
  if (!log.firstChild) log.append(block(table.shown));
  while (frameOf(log.firstChild) > first) log.prepend(block(frameOf(log.firstChild) - 1));
  while (frameOf(log.lastChild) < table.shown) log.append(block(frameOf(log.lastChild) + 1));
  byId("earlier").hidden = first === 0;
  const recent = table.frames.slice(Math.max(table.shown - 3, 0), table.shown + 1).flatMap((frame) => frame.says);
  byId("ticker").replaceChildren(...recent.filter((text) => text.startsWith(" ")).slice(-2).map(line));
}

byId("earlier").addEventListener("click", () => {
  mostBlocks = Infinity;
  showStory();
});
log.addEventListener("click", (event) => {
  const frame = event.target.closest("[data-frame]")?.dataset.frame;
  if (frame && getSelection().isCollapsed) browse(Number(frame));
});
