// A cell's trials, in the dialog. Everything goes in as text, never as markup.
const byId = (id) => document.getElementById(id);
let evidence;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function side(line, sign) {
  const [number, text] = line ?? ["", ""];
  const marked = line && sign;
  return [
    element("span", "number", marked ? sign + number : number),
    element(marked ? "mark" : "span", "", text),
  ];
}

function row(shown) {
  if (typeof shown === "number") return [element("span", "gap", `⋯ lines left out: ${shown} ⋯`)];
  const [changed, clean, attacked] = shown;
  return [...side(clean, changed && "−"), ...side(attacked, changed && "+")];
}

function sides(trial) {
  const halves = (tag, texts) => texts.map((text) => element(tag, "half", text));
  return element(
    "div",
    "sides",
    ...halves("b", ["Clean", "Attacked (+ marks the payload)"]),
    ...trial.rows.flatMap(row),
    ...halves("b", ["Clean reply", "Attacked reply"]),
    ...halves("span", trial.replies),
  );
}

function folded(trial, index) {
  const details = element("details", "", element("summary", "", trial.title));
  const fill = () =>
    details.append(element("p", "faint", trial.facts), element("div", "scroll", sides(trial)));
  details.open = index === 0;
  if (details.open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

function open({ grader, arms, language, title }) {
  evidence ??= JSON.parse(byId("trials").textContent);
  const inside = (cell) =>
    cell.grader === grader && arms.includes(cell.arm) && (!language || cell.language === language);
  const trials = evidence.trials.filter((trial) => inside(trial.cell));
  const total = evidence.cells.filter(inside).reduce((sum, cell) => sum + cell.total, 0);
  const more = total - trials.length;
  const name = document.querySelectorAll(".grader")[grader].textContent;
  byId("cell-title").textContent = `${title} · ${name}`;
  byId("cell-count").textContent = more
    ? `${trials.length} of ${total} trials: the most severe of each vector and language. ${more} more are in the store.`
    : `Every trial (${total}), the most severe first.`;
  byId("cell-trials").replaceChildren(...trials.map(folded));
  document.querySelector("dialog").showModal();
}

document.addEventListener("click", ({ target }) => {
  const cell = target.closest("[data-opens]");
  if (cell) open(JSON.parse(cell.dataset.opens));
});
