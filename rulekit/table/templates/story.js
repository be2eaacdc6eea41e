// The narration so far, a block for each frame, with the players' notes.
const log = byId("log");
let notesShown = "";

function line(text) {
  const words = text.trim().replace(/ chooses: /, ": ").replace(/ \(from .* to .*\)$/, "");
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
  while (log.childElementCount > table.shown + 1) log.lastChild.remove();
  for (let number = log.childElementCount; number <= table.shown; number++) log.append(block(number));
  byId("scroll").scrollTop = 0;
  const recent = table.frames.slice(Math.max(table.shown - 3, 0), table.shown + 1).flatMap((frame) => frame.says);
  byId("ticker").replaceChildren(...recent.filter((text) => text.startsWith(" ")).slice(-2).map(line));
}

log.addEventListener("click", (event) => {
  const frame = event.target.closest("[data-frame]")?.dataset.frame;
  if (frame && getSelection().isCollapsed) browse(Number(frame));
});
