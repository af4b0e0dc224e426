"use strict";

// Children that are strings become text nodes: nothing in this page is ever parsed as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const percent = (part) => (100 * part).toFixed(1);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

function curves(scores) {
  const x = (recall) => 48 + 380 * recall;
  const y = (precision) => 128 - 120 * precision;
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((part) => [
    svg("line", { x1: x(0), x2: x(1), y1: y(part), y2: y(part) }),
    svg("text", { x: x(0) - 6, y: y(part) + 4, "text-anchor": "end" }, `${100 * part}`),
    svg("text", { x: x(part), y: y(0) + 14, "text-anchor": "middle" }, `${100 * part}`),
  ]);
  const point = ([threshold, p, r]) =>
    svg("circle", { cx: x(r), cy: y(p), r: 3.5 },
      svg("title", {}, `From confidence ${threshold}: precision ${percent(p)}, recall ${percent(r)}`));
  return svg("svg", { class: "curve", viewBox: "0 0 440 158", role: "img", "aria-label": "Precision against recall" },
    ticks,
    svg("text", { x: x(0.5), y: 156, "text-anchor": "middle" }, "Recall, as the confidence threshold falls"),
    svg("text", { transform: "translate(12 68) rotate(-90)", "text-anchor": "middle" }, "Precision"),
    scores.map(({ hop, curve }) =>
      svg("g", { class: `hop-${hop}` },
        svg("polyline", { points: curve.map(([, p, r]) => `${x(r)},${y(p)}`).join(" ") }), curve.map(point))));
}

// The entity, its fillers and theirs, in three columns. `answers` gives the fillers of a question to draw.
function graph(question, answers) {
  const [WIDTH, STEP, ROW, MOST] = [200, 330, 34, 6];
  const shapes = [];
  let rows = 0;
  function place({ name, verdict, next }, column) {
    const all = answers(next);
    const drawn = all.length > MOST ? [...all.slice(0, MOST - 1), { name: `and ${all.length - MOST + 1} more` }] : all;
    const ends = drawn.map((filler) => place(filler, column + 1));
    const [x, y] = [column * STEP, ends.length ? (ends[0] + ends.at(-1)) / 2 : 38 + ROW * rows++];
    const [from, to] = [x + WIDTH, x + STEP];
    const letters = Array.from(name);
    shapes.push(
      ends.map((end, i) => svg("path", {
        d: `M${from} ${y}C${from + 65} ${y} ${to - 65} ${end} ${to} ${end}`, "stroke-width": 2 * (drawn[i].confidence ?? 0.5),
      })),
      svg("g", { class: column ? verdict ?? "" : "root" },
        svg("title", {}, name),
        svg("rect", { x, y: y - 13, width: WIDTH, height: 26, rx: 13 }),
        svg("text", { x: x + WIDTH / 2, y: y + 4.5, "text-anchor": "middle" },
          letters.length > 27 ? `${letters.slice(0, 26).join("")}…` : name)));
    return y;
  }
  place({ name: question.name, next: question }, 0);
  const slots = [question.slot, question.nextSlot].map((slot, i) =>
    svg("text", { x: (i + 1) * STEP + WIDTH / 2, y: 16, "text-anchor": "middle" }, slot));
  return svg("svg", { class: "graph", viewBox: `0 0 ${2 * STEP + WIDTH} ${22 + ROW * rows}`, role: "img" }, slots, shapes);
}

// A sentence with its two arguments marked, and each word underlined as strongly as the LSTM attended to it.
function highlighted(text, subject, filler, attention) {
  const letters = Array.from(text); // Offsets count code points, and JavaScript's strings do not.
  const strongest = Math.max(...attention.map(([, , weight]) => weight));
  const edges = [0, letters.length, ...subject, ...filler, ...attention.flatMap(([start, end]) => [start, end])];
  const cuts = [...new Set(edges)].filter((cut) => cut >= 0 && cut <= letters.length).sort((a, b) => a - b);
  const quote = html("blockquote", { dir: "auto" });
  let parent = quote;
  cuts.slice(0, -1).forEach((cut, i) => {
    const covers = ([start, end]) => start <= cut && cut < end;
    const role = covers(filler) ? "value" : covers(subject) ? "subject" : "";
    if (role !== parent.className) parent = role ? quote.appendChild(html("mark", { class: role })) : quote;
    const piece = letters.slice(cut, cuts[i + 1]).join("");
    const weight = attention.find(covers)?.[2];
    parent.append(
      weight ? html("span", { class: "heat", style: `--weight:${weight / strongest}`, title: `Attention ${weight}` }, piece) : piece);
  });
  return quote;
}
