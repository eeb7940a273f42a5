// Draws one level of the repository. It stays readable by showing few boxes and only the
// strongest arrows; pointing at a box shows all of its links.

import { byId, counted, html, svg } from "./dom.js";
import { Memory } from "./memory.js";
import { linksAcross, linksWithin } from "./model.js";

/** @import { Item } from "./model.js" */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{item: Item, label: string, note: string, width: number} & Point} Box */
/** @typedef {{from: Box, to: Box, count: number, points: Point[]}} Arrow */
/** @typedef {{boxes: Box[], links: Arrow[], arrows: Arrow[], legend: (Node | string)[]}} Picture */

const MAX_BOXES = 24;
const MAX_NEIGHBOURS = 12;
const ARROWS_PER_BOX = 2;
const MAX_LETTERS = 34;
const HEIGHT = 42;
const GAP = 14;
const MARGIN = 20;

/** @param {Item} item */
export function drawDiagram(item) {
  const isGroup = item.children.length > 0 && (item.isType || !item.isSymbol);
  const picture = isGroup ? pictureWithin(item) : pictureAround(item);
  const frame = byId("diagram");
  byId("legend").replaceChildren(...picture.legend);
  /** @type {(isDown: boolean) => {width: number, height: number, fit: number}} */
  const place = (isDown) => {
    const { width, height } = layOut(picture, frame.clientWidth - 2 * MARGIN, isDown);
    return { width, height, fit: Math.min(frame.clientWidth / width, frame.clientHeight / height) };
  };
  const isDown = isGroup && place(true).fit > place(false).fit;
  const { width, height, fit } = place(isDown);
  const scale = Math.max(0.62, Math.min(1.2, fit * 0.99));
  const tip = { id: "tip", viewBox: "0 0 10 10", refX: 9, refY: 5, orient: "auto" };
  const size = { markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse" };
  const canvas = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width: width * scale, height: height * scale },
    svg("marker", { ...tip, ...size }, svg("path", { d: "M0,0 L10,5 L0,10 z" })),
  );
  const paths = picture.arrows.map((arrow) => drawArrow(arrow, isDown));
  const shapes = picture.boxes.map((box) => drawBox(box, item));
  canvas.append(...paths, ...shapes);
  /** @param {Box | undefined} pointed */
  const point = (pointed) => {
    canvas.classList.toggle("pointed", isGroup && pointed !== undefined);
    picture.arrows.forEach(({ from, to }, index) =>
      mark(paths[index], from === pointed, to === pointed),
    );
    picture.boxes.forEach((box, index) => {
      const out = picture.links.find((it) => it.from === pointed && it.to === box)?.count;
      const into = picture.links.find((it) => it.to === pointed && it.from === box)?.count;
      mark(shapes[index], Boolean(out), Boolean(into));
      shapes[index].classList.toggle("here", box === pointed);
      const counts = [
        svg("tspan", { class: "out" }, `${out ?? ""}`),
        svg("tspan", { class: "in" }, ` ${into ?? ""}`),
      ];
      shapes[index].querySelector(".count")?.replaceChildren(...(isGroup ? counts : []));
    });
  };
  shapes.forEach((shape, index) => {
    for (const name of ["pointerenter", "focus"])
      shape.addEventListener(name, () => point(picture.boxes[index]));
    for (const name of ["pointerleave", "blur"])
      shape.addEventListener(name, () => point(undefined));
  });
  frame.replaceChildren(canvas);
  frame.scrollTo(0, 0);
}

/**
 * @param {SVGElement} shape
 * @param {boolean} isOut
 * @param {boolean} isIn
 */
function mark(shape, isOut, isIn) {
  shape.classList.toggle("out", isOut);
  shape.classList.toggle("in", isIn);
}

/**
 * @param {Item} item
 * @returns {string} Its size or kind in a few words.
 */
export function noteOn(item) {
  const lines = counted(item.lines, "line");
  if (item.kind === "folder") return `${counted(item.files, "file")}, ${lines}`;
  if (item.kind === "impl" && item.params) return `impl ${item.params}`;
  return item.isSymbol ? `${item.kind}, ${lines}` : lines;
}

/**
 * @param {Item} item
 * @param {string} name
 * @param {string} remark
 * @returns {Box}
 */
function boxOf(item, name, remark) {
  const [label, note] = [name, remark].map((it) =>
    it.length > MAX_LETTERS ? `…${it.slice(1 - MAX_LETTERS)}` : it,
  );
  return {
    item,
    label,
    note,
    width: 24 + Math.max(7.9 * label.length, 6.1 * note.length),
    x: 0,
    y: 0,
  };
}

/**
 * The children that matter most, by their size and by how many others use them.
 * @param {Item} parent
 * @returns {Picture}
 */
function pictureWithin(parent) {
  const counts = linksWithin(parent);
  /** @type {Map<Item, number>} */
  const users = new Map();
  for (const targets of counts.values())
    for (const to of targets.keys()) users.set(to, (users.get(to) ?? 0) + 1);
  /** @type {(item: Item) => number} */
  const worth = (item) =>
    Math.log2(1 + item.lines) + Math.log2(1 + (users.get(item) ?? 0)) - 3 * Number(item.isTest);
  const shown = parent.children.toSorted((a, b) => worth(b) - worth(a)).slice(0, MAX_BOXES);
  const boxes = shown.map((it) =>
    boxOf(it, it.kind === "folder" ? `${it.name}/` : it.name, noteOn(it)),
  );
  const links = boxes
    .flatMap((from) =>
      boxes.map((to) => ({
        from,
        to,
        count: counts.get(from.item)?.get(to.item) ?? 0,
        points: [],
      })),
    )
    .filter((link) => link.count > 0);
  const verb = parent.kind === "folder" ? "imports" : "uses";
  const total = parent.children.length;
  const legend = [
    total > shown.length
      ? `The ${shown.length} largest and most used of ${total.toLocaleString("en")}. `
      : "",
    `Arrows show what each ${verb} most. Point at a box to see `,
    html("b", { class: "out" }, `all that it ${verb}`),
    " and ",
    html("b", { class: "in" }, `all that ${verb} it`),
    ". Keys: arrows move, Enter opens, Backspace goes up.",
  ];
  return { boxes, links, arrows: strongest(links), legend };
}

/**
 * Each box's strongest link that closes no cycle, and its next unless a longer way implies it.
 * @param {Arrow[]} links
 * @returns {Arrow[]}
 */
function strongest(links) {
  /** @type {Arrow[]} */
  let kept = [];
  /** @type {(from: Box, to: Box, without?: Arrow) => boolean} */
  const leads = (from, to, without) => {
    const reached = new Set([from]);
    for (const box of reached)
      for (const it of kept) if (it.from === box && it !== without) reached.add(it.to);
    return reached.has(to);
  };
  const ranked = links.toSorted((a, b) => b.count - a.count);
  for (const link of ranked) {
    const own = kept.filter((it) => it.from === link.from);
    const isStrong = own.length < ARROWS_PER_BOX && own.every((it) => it.count <= 2 * link.count);
    if (isStrong && !leads(link.to, link.from)) kept.push(link);
  }
  for (const link of kept) {
    const isFirst = kept.find((it) => it.from === link.from) === link;
    if (!isFirst && leads(link.from, link.to, link)) kept = kept.filter((it) => it !== link);
  }
  // A box that is only a lesser target is still tied to its heaviest user.
  for (const link of ranked) {
    if (!kept.some((it) => it.to === link.to || it.from === link.to)) kept.push(link);
  }
  return kept;
}

/**
 * An item between what calls it and what it calls, or for a file between its importers and imports.
 * @param {Item} item
 * @returns {Picture}
 */
function pictureAround(item) {
  /** @type {(item: Item) => Box} */
  const named = (it) => boxOf(it, it.isSymbol ? it.fullName : it.name, it.path);
  const self = named(item);
  const isCalled = item.related("callers").length > 0;
  const isMemory = item instanceof Memory;
  const users = !item.isSymbol ? "importers" : isCalled ? "callers" : "users";
  const before = [...linksAcross(item, "ledFrom"), ...linksAcross(item, users)];
  const after = linksAcross(item, isMemory ? "leadsTo" : item.isSymbol ? "callees" : "imports");
  const [left, right] = [before, after].map((all) =>
    all.slice(0, MAX_NEIGHBOURS).map(([it]) => named(it)),
  );
  for (const side of [left, right]) {
    const width = Math.max(...side.map((box) => box.width));
    for (const box of side) box.width = width;
  }
  const links = [
    ...left.map((from) => ({ from, to: self, count: 1, points: [] })),
    ...right.map((to) => ({ from: self, to, count: 1, points: [] })),
  ];
  const isCut = Math.max(before.length, after.length) > MAX_NEIGHBOURS;
  const legend = [
    isMemory ? "What it belongs to or follows on the left, what it leads to on the right." : "",
    item.isSymbol && !isMemory
      ? `${isCalled ? "Callers" : "Users"} on the left, callees on the right.`
      : "",
    isCut ? ` At most ${MAX_NEIGHBOURS} of each are drawn; the list has all.` : "",
  ];
  return { boxes: [...left, self, ...right], links, arrows: links, legend };
}

/**
 * Places the linked boxes with dagre, and the others in rows beneath.
 * @param {Picture} picture
 * @param {number} room The width that the rows may take.
 * @param {boolean} isDown Whether arrows run down instead of to the right.
 * @returns {{width: number, height: number}}
 */
function layOut({ boxes, arrows }, room, isDown) {
  const linked = boxes.filter((box) => arrows.some(({ from, to }) => from === box || to === box));
  let [width, bottom] = [0, 0];
  if (linked.length > 0) {
    const graph = new dagre.graphlib.Graph();
    graph.setGraph({
      rankdir: isDown ? "TB" : "LR",
      nodesep: GAP,
      edgesep: 8,
      ranksep: isDown ? 44 : 60,
      marginx: MARGIN,
      marginy: MARGIN,
    });
    /** @type {(box: Box) => string} */
    const id = (box) => `box${linked.indexOf(box)}`;
    for (const box of linked) graph.setNode(id(box), { width: box.width, height: HEIGHT });
    for (const { from, to, count } of arrows)
      graph.setEdge(id(from), id(to), { weight: Math.ceil(Math.log2(1 + count)) });
    dagre.layout(graph);
    for (const box of linked) ({ x: box.x, y: box.y } = graph.node(id(box)));
    for (const arrow of arrows) arrow.points = graph.edge(id(arrow.from), id(arrow.to)).points;
    ({ width, height: bottom } = graph.graph());
  }
  let [x, y] = [MARGIN, bottom + MARGIN];
  const end = Math.max(width, room);
  for (const box of boxes.filter((it) => !linked.includes(it))) {
    if (x > MARGIN && x + box.width > end) [x, y] = [MARGIN, y + HEIGHT + GAP];
    [box.x, box.y] = [x + box.width / 2, y + HEIGHT / 2];
    x += box.width + GAP;
    [width, bottom] = [Math.max(width, x - GAP + MARGIN), y + HEIGHT + MARGIN];
  }
  return { width, height: bottom };
}

/**
 * @param {Arrow} arrow
 * @param {boolean} isDown
 * @returns {SVGElement}
 */
function drawArrow({ from, to, count, points }, isDown) {
  /** @type {(box: Box, side: number) => Point} */
  const edge = ({ x, y, width }, side) =>
    isDown ? { x, y: y + (side * HEIGHT) / 2 } : { x: x + (side * width) / 2, y };
  // Every second point of dagre's lies in a rank of boxes, and leads between them.
  const stops = points.slice(1, -1).filter((_, index) => index % 2 === 1);
  const gaps = stops.flatMap((stop) =>
    [-1, 1].map((side) => edge({ ...from, ...stop, width: 130 }, side)),
  );
  let last = edge(from, 1);
  let way = `M${last.x},${last.y}`;
  for (const next of [...gaps, edge(to, -1)]) {
    const [x, y] = [(last.x + next.x) / 2, (last.y + next.y) / 2];
    const bends = isDown ? [last.x, y, next.x, y] : [x, last.y, x, next.y];
    way += ` C${bends.join(" ")} ${next.x} ${next.y}`;
    last = next;
  }
  return svg("path", {
    class: "arrow",
    d: way,
    "stroke-width": Math.min(4, 1 + Math.log2(count) / 3),
  });
}

/**
 * @param {Box} box
 * @param {Item} current
 * @returns {SVGElement}
 */
function drawBox({ item, label, note, width, x, y }, current) {
  const marks = {
    folder: item.kind === "folder",
    type: item.isType,
    test: item.isTest,
    self: item === current,
  };
  const classes = Object.entries(marks).flatMap(([name, holds]) => (holds ? [name] : []));
  return svg(
    "a",
    {
      class: `box ${classes.join(" ")}`,
      href: item.address,
      transform: `translate(${x - width / 2},${y - HEIGHT / 2})`,
    },
    svg("title", {}, item.fullName),
    svg("rect", { width, height: HEIGHT, rx: 6 }),
    svg("text", { class: "name", x: 12, y: 18 }, label),
    svg("text", { class: "note", x: 12, y: 33 }, note),
    svg("text", { class: "count", x: width, y: -3, "text-anchor": "end" }),
  );
}

/**
 * Moves the focus to the nearest box in a direction, or to the first one.
 * @param {number} right
 * @param {number} down
 */
export function moveFocus(right, down) {
  const shapes = [...byId("diagram").querySelectorAll("a")];
  const here = shapes.find((shape) => shape === document.activeElement)?.getBoundingClientRect();
  const costs = shapes.map((shape) => {
    if (!here) return 0;
    const there = shape.getBoundingClientRect();
    const [x, y] = [(there.left + there.right - here.left - here.right) / 2, there.top - here.top];
    const ahead = x * right + y * down;
    return ahead > 1 ? ahead + 2 * Math.abs(x * down + y * right) : Infinity;
  });
  const least = Math.min(...costs);
  if (least < Infinity) shapes[costs.indexOf(least)].focus();
}
