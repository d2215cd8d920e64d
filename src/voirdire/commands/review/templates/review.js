const MOST_LISTED = 60;
const CONFLICT = 409;
const token = new URLSearchParams(location.search).get("token");
const $ = (id) => document.getElementById(id);

let rows = [];
let shown = null;
let busy = false;
const saved = []; // What this tab can undo, the latest last.

async function ask(path, query = {}, change = null) {
  const options = change ? { method: "POST", body: JSON.stringify(change) } : {};
  const response = await fetch(`${path}?${new URLSearchParams({ ...query, token })}`, options).catch(() => {
    throw new Error("No reply, so nothing is confirmed. Is voirdire review still running?");
  });
  if (response.ok) return response.json();
  throw Object.assign(new Error(await response.text()), { status: response.status });
}

function say(text, refused = false) {
  $("message").textContent = text;
  $("message").classList.toggle("refused", refused);
}

// One step at a time, so that a key never acts on an item that is not yet on show.
async function step(action) {
  if (busy) return;
  busy = true;
  try {
    await action();
  } catch (error) {
    say(error.message, true);
  } finally {
    busy = false;
  }
}

const position = (list) => list.findIndex((row) => row.id === shown?.row.id);

function matching() {
  const sought = $("search").value.trim().toLowerCase();
  return rows.filter((row) => `${row.name} ${row.summary}`.toLowerCase().includes(sought));
}

function list() {
  const found = matching();
  const start = Math.max(0, position(found) - MOST_LISTED / 2);
  $("left").textContent = `${rows.filter((row) => row.waiting).length} waiting of ${rows.length}`;
  $("rows").replaceChildren(...found.slice(start, start + MOST_LISTED).map(entry));
  $("rows").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function entry(row) {
  const [line, button, summary] = ["li", "button", "small"].map((tag) => document.createElement(tag));
  summary.textContent = row.summary;
  button.append(`${row.waiting ? "○" : "✓"} ${row.name.replace(/^(pair-\w{8})\w{24}$/, "$1")}`, summary);
  button.ariaCurrent = row.id === shown?.row.id;
  button.onclick = () => step(() => open(row.id));
  line.append(button);
  return line;
}

function update(item) {
  rows = rows.map((row) => (row.id === item.row.id ? item.row : row));
}

function show(item) {
  shown = item;
  update(item);
  $("item").innerHTML = item.html; // The server's templates have escaped it.
  list();
  scrollTo(0, 0);
}

async function open(id) {
  show(await ask("/item", { id }));
  say("");
}

async function change(item, what) {
  try {
    return await ask("/change", {}, { id: item.row.id, seen: item.version, ...what });
  } catch (error) {
    if (error.status === CONFLICT) {
      const typed = item === shown && !what.undo ? $("item").querySelectorAll("input:not([type])") : [];
      await open(item.row.id);
      for (const field of typed) {
        if (field.value !== field.defaultValue) document.forms[0][field.name].value = field.value;
      }
    }
    throw error;
  }
}

async function save(answer) {
  const item = await change(shown, answer);
  saved.push(item);
  show(item);
  const waiting = (row) => row.waiting;
  if (!rows.some(waiting)) rows = await ask("/rows"); // A regrade or a label may have called for more.
  const next = rows.slice(position(rows)).find(waiting) ?? rows.find(waiting);
  const done = `Saved ${item.row.name}: ${item.row.summary}.`;
  say(next ? done : `${done} Nothing is waiting.`);
  if (next) show(await ask("/item", { id: next.id }));
}

async function undo() {
  const item = shown?.canUndo ? shown : saved.at(-1);
  if (!item) return say("There is nothing to undo.");
  const index = saved.findLastIndex((each) => each.row.id === item.row.id);
  if (index >= 0) saved.splice(index, 1);
  show(await change(item, { undo: true }));
  say(`Undone. ${shown.row.name} is back to: ${shown.row.summary}.`);
}

function move(by) {
  const found = matching();
  const row = found[position(found) + by];
  if (row) step(() => open(row.id));
}

$("next").onclick = () => move(1);
$("previous").onclick = () => move(-1);
$("undo").onclick = () => step(undo);
$("search").oninput = list;
$("search").onkeydown = (event) => {
  const [row] = matching();
  if (event.key !== "Enter" || !row) return;
  event.target.value = "";
  event.target.blur();
  step(() => open(row.id));
};
$("item").onsubmit = (event) => {
  event.preventDefault();
  step(() => save(Object.fromEntries(new FormData(event.target, event.submitter))));
};
$("item").onclick = ({ target }) => {
  const form = target.closest("#accept")?.form;
  if (form) step(() => save({ ...Object.fromEntries(new FormData(form)), value: null }));
};

// Each control names its own key, so the keys that are shown are the keys that work.
document.onkeydown = (event) => {
  if (event.key === "Escape") return event.target.blur();
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!control || (event.repeat && !["next", "previous"].includes(control.id))) return;
  event.preventDefault();
  if (control.matches("input")) {
    control.focus();
    control.select();
  } else {
    control.click();
  }
};

step(async () => {
  rows = await ask("/rows");
  list();
  const waiting = rows.find((row) => row.waiting);
  if (rows.length) await open((waiting ?? rows[0]).id);
  if (!waiting) say("Nothing is waiting.");
});
