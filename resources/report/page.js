
// The arrays are the tuples of kbp/report/contents.py.
const byId = (id) => document.getElementById(id);
const [documents, answerCounts, drops, scoreRows, notes, questionRows, evidence, sentences] =
  JSON.parse(byId("contents").textContent);
const toFiller = ([name, confidence, evidence, dropped, verdict, next]) =>
  ({ name, confidence, evidence, dropped, verdict, next: next && toQuestion(next) });
const toQuestion = ([id, name, slot, nextSlot, passages, linked, note, fillers, moreDropped, missed]) =>
  ({ id, name, slot, nextSlot, passages, linked, note, fillers: fillers.map(toFiller), moreDropped, missed });
const questions = questionRows.map(toQuestion);
const scores = scoreRows.map(([hop, measures, truth, right, wrong, curve]) => ({ hop, measures, truth, right, wrong, curve }));

const PAGE = 100;
const answers = (question) => question?.fillers.filter((f) => !f.dropped && f.confidence >= byId("confidence").valueAsNumber) ?? [];
const bothHops = (question) => question.fillers.flatMap((filler) => [filler, ...(filler.next?.fillers ?? [])]);
const isWrong = ({ verdict }) => verdict && verdict !== "right" && verdict !== "ignored";
const views = [
  ["All queries", () => true],
  ["With answers", (q) => answers(q).length],
  ["With no answer", (q) => !answers(q).length],
  ["With wrong answers", (q) => bothHops(q).some(isWrong)],
  ["With missed answers", (q) => q.missed.length],
  ...drops.map(([kind]) => [`Dropped: ${kind}`, (q) => bothHops(q).some((filler) => filler.dropped?.startsWith(kind))]),
].filter(([, admits], i) => !i || questions.some(admits));
let found = [];

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const foldedSentences = [];
function holds(question, word) {
  if (!question.words) {
    const fillers = bothHops(question);
    const names = [question.id, question.name, question.slot, question.nextSlot, question.missed, fillers.map((f) => f.name)];
    question.words = fold(names.flat(2).join(" "));
    question.sentences = fillers.flatMap((filler) => filler.evidence.map((i) => evidence[i][0]));
  }
  const folded = (i) => (foldedSentences[i] ??= fold(`${sentences[i][0]} ${sentences[i][2]}`));
  return question.words.includes(word) ? 2 : +question.sentences.some((i) => folded(i).includes(word));
}

function filter() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const [slot, [, admits]] = [byId("slot").value, views[byId("show").selectedIndex]];
  const least = byId("confidence").valueAsNumber;
  const ranks = [[], [], []]; // No match; a match in the sentences; a match in the names.
  for (const q of questions) {
    if ((!slot || q.slot === slot || q.nextSlot === slot) && admits(q) && (!least || byId("show").selectedIndex || answers(q).length)) {
      ranks[Math.min(2, ...words.map((word) => holds(q, word)))].push(q);
    }
  }
  found = [...ranks[2], ...ranks[1]];
  byId("threshold").value = least.toFixed(2);
  byId("count").textContent = `${found.length.toLocaleString("en")} of ${counted(questions.length, "query", "queries")}`;
  byId("list").replaceChildren();
  listMore();
  if (found.length) byId("list").firstChild.click();
  else byId("detail").replaceChildren(html("p", { class: "soft" }, "No query matches."));
}

const slotsOf = (question) => [question.slot, question.nextSlot].filter(Boolean).join(" → ");
function listMore() {
  const list = byId("list");
  for (const question of found.slice(list.childElementCount, list.childElementCount + PAGE)) {
    const names = answers(question).map((f, i) => [i && ", ", html("span", { class: isWrong(f) ? "wrong" : "" }, f.name)]);
    const button = list.appendChild(html("button", { type: "button" },
      html("div", {}, html("b", {}, question.name)),
      html("div", { class: "soft" }, slotsOf(question)),
      html("div", {}, names.length ? names.slice(0, 8) : html("i", { class: "soft" }, "no answer"))));
    button.addEventListener("click", () => {
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.setAttribute("aria-current", "true");
      showQuestion(question);
    });
  }
  byId("more").hidden = list.childElementCount === found.length;
}

function cited(index) {
  const [sentence, subject, filler, confidence, pattern, rule, attention] = evidence[index];
  const [docId, start, text] = sentences[sentence];
  return html("figure", {},
    text && highlighted(text, subject, filler, attention),
    html("figcaption", {},
      html("span", {}, `${docId}, character ${start} · ${confidence.toFixed(2)}`,
        attention.length && " · LSTM", rule && ` · inferred: ${rule}`, pattern && " · pattern"),
      pattern && html("code", { tabindex: 0 }, pattern)));
}

function fillerView({ name, confidence, evidence, dropped, verdict, next }) {
  return html("div", { class: "filler" },
    html("p", {},
      html("b", {}, name),
      html("span", { class: "bar", style: `--part:${100 * confidence}%` }),
      html("span", { class: "soft" }, confidence.toFixed(2)),
      verdict && html("span", { class: `tag ${verdict}` }, verdict),
      dropped && html("span", { class: "tag missed" }, dropped)),
    evidence.map(cited),
    next && html("div", { class: "next" }, html("p", { class: "soft" }, `${next.slot} of ${name}`), fillersView(next)));
}

function whyEmpty({ passages, linked, fillers }) {
  if (fillers.some((filler) => !filler.dropped)) return "No answer has that much confidence.";
  if (fillers.length) return "No answer: every filler was dropped.";
  if (passages === null) return `No answer: the knowledge base has ${linked ? "the entity, but nothing in this slot" : "no such entity"}.`;
  if (!passages) return "No answer: no passage has this name.";
  return linked ? "No answer: no sentence about it was found to fill the slot." : "No answer: the name is there, but not as an entity of this type.";
}

function fillersView(question) {
  const [kept, dropped] = [answers(question), question.fillers.filter((filler) => filler.dropped)];
  const open = !kept.length || dropped.some((filler) => !filler.dropped.startsWith("low confidence"));
  return [
    kept.length ? kept.map(fillerView) : html("p", { class: "filler" }, whyEmpty(question)),
    dropped.length && html("details", { class: "drops", ...(open && { open }) },
      html("summary", { class: "soft" }, `${counted(dropped.length + question.moreDropped, "filler")} dropped`),
      dropped.map(fillerView),
      question.moreDropped && html("p", { class: "soft" }, `And ${question.moreDropped} fainter ones, which the infer stage's file lists.`)),
  ];
}

function showQuestion(question) {
  const { id, name, passages, linked, note, missed } = question;
  const open = byId("show").value.startsWith("Dropped");
  byId("detail").replaceChildren(html("div", {},
    html("h2", {}, name, " ", html("span", {}, slotsOf(question))),
    html("p", { class: "soft" }, id, passages !== null && ` · ${counted(passages, "passage")} read, ${linked} about this entity`, note && ` · ${note}`),
    answers(question).length && html("div", { class: "wide" }, graph(question, answers)),
    fillersView(question),
    missed.length && html("h3", {}, "In the key, but missed"),
    missed.map(([parent, name]) => html("p", { class: "missed" }, parent && `${parent} → `, html("b", {}, name))),
  ));
  if (byId("detail").querySelector("mark")) {
    byId("detail").append(html("p", { class: "legend soft" },
      html("mark", { class: "subject" }, "subject"), " ", html("mark", { class: "value" }, "filler"), " ",
      byId("detail").querySelector(".heat") && html("span", { class: "heat", style: "--weight:1" }, "the LSTM's attention")));
  }
  if (open) for (const details of byId("detail").querySelectorAll("details")) details.open = true;
  if (byId("detail").getBoundingClientRect().top < 0) byId("detail").scrollIntoView();
}

function showSummary() {
  const totals = [["documents", documents], ["queries", questions.length], ...answerCounts.map((n, hop) => [`hop-${hop} answers`, n])];
  totals.push(["fillers dropped", drops.reduce((sum, [, count]) => sum + count, 0)]);
  fill(byId("totals"), {}, totals.map(([name, n]) => html("div", {}, html("dt", {}, name), html("dd", {}, n.toLocaleString("en")))));
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const scoreRow = ({ hop, measures: [p, r, f1], truth, right, wrong }) => row("td", [
    [html("span", { class: `hop-${hop}` }, "● "), `hop-${hop}`],
    percent(p), percent(r), html("b", {}, percent(f1)), ...[right, wrong, truth].map((n) => n.toLocaleString("en"))]);
  fill(byId("scores"), {}, [
    html("div", { class: "wide" },
      html("table", {}, row("th", ["Micro average", "Precision", "Recall", "F1", "Right", "Wrong", "To find"]), scores.map(scoreRow))),
    scores.some(({ curve }) => curve.length) && curves(scores),
  ]).hidden = !scores.length;
  fill(byId("notes"), {}, [
    html("summary", {}, `${counted(notes.length, "note")} on this run`), html("ul", {}, notes.map((note) => html("li", {}, note))),
  ]).hidden = !notes.length;
}

showSummary();
const slots = new Set(questions.flatMap((question) => [question.slot, question.nextSlot]).filter(Boolean));
fill(byId("slot"), {}, [...slots].sort().map((slot) => html("option", {}, slot)));
fill(byId("show"), {}, views.map(([name]) => html("option", {}, name)));
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", listMore);
filter();
