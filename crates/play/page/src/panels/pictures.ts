// Lists, arrays and trees, drawn in SVG.

import h from "crelt";
import { hierarchy, type HierarchyNode, tree } from "d3-hierarchy";
import type { Picture, TreeNode } from "../protocol";

/** In pixels. The font is monospaced. */
const LETTER = 7.9;
const PADDING = 9;
const HEIGHT = 26;
const ARROW = 22;
const LEVEL = 44;
const GAP = 12;
const DOT = 4;
const MARGIN = 2;

interface Drawing {
  parts: SVGElement[];
  left: number;
  width: number;
  height: number;
}

export function figure(picture: Picture): HTMLElement {
  const { parts, left, width, height } = draw(picture);
  const [outerWidth, outerHeight] = [width + 2 * MARGIN, height + 2 * MARGIN];
  const attributes = {
    role: "img",
    "aria-label": `${picture.caption}, drawn as ${picture.kind === "array" ? "an" : "a"} ${picture.kind}`,
    viewBox: [left - MARGIN, -MARGIN, outerWidth, outerHeight].join(" "),
    width: outerWidth,
    height: outerHeight,
  };
  return h("figure", { class: "picture" }, h("figcaption", picture.caption), svg("svg", attributes, ...parts));
}

function draw(picture: Picture): Drawing {
  if (picture.kind === "tree") return drawTree(picture.root);
  return picture.kind === "list" ? drawList(picture.items) : drawArray(picture.items);
}

function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

function widthOf(label: string): number {
  return Math.max(HEIGHT, label.length * LETTER + 2 * PADDING);
}

function box(label: string, x: number, y: number, rx: number): SVGElement {
  const width = widthOf(label);
  const text = svg("text", { x: x + width / 2, y: y + HEIGHT / 2 }, label);
  return svg("g", {}, svg("rect", { x, y, width, height: HEIGHT, rx }), text);
}

function dot(title: string, cx: number, cy: number): SVGElement {
  return svg("circle", { cx, cy, r: DOT }, svg("title", {}, title));
}

function drawList(items: string[]): Drawing {
  let x = 0;
  const parts = items.flatMap((item) => {
    const [start, end] = [x, x + widthOf(item)];
    x = end + ARROW;
    const d = ["M", end, HEIGHT / 2, "h", ARROW - 2, "m -5 -4 l 5 4 l -5 4"].join(" ");
    return [box(item, start, 0, 5), svg("path", { d })];
  });
  return { parts: [...parts, dot("[]", x + DOT, HEIGHT / 2)], left: 0, width: x + 2 * DOT, height: HEIGHT };
}

function drawArray(items: string[]): Drawing {
  const indexHeight = 16;
  let x = 0;
  const parts = items.flatMap((item, index) => {
    const start = x;
    x += widthOf(item);
    const place = { class: "index", x: (start + x) / 2, y: HEIGHT + indexHeight / 2 + 1 };
    return [box(item, start, 0, 0), svg("text", place, String(index))];
  });
  return { parts, left: 0, width: x, height: HEIGHT + indexHeight };
}

function drawTree(root: TreeNode): Drawing {
  const whole = hierarchy(root);
  const isBare = ({ data, children }: TreeNode): boolean => data.length + children.length === 0;
  const kinds = (bare: boolean): number =>
    new Set(whole.descendants().flatMap(({ data }) => (isBare(data) === bare ? [data.constructor] : []))).size;
  const [hasOneEnd, hasOneFork] = [kinds(true) === 1, kinds(false) === 1];
  // A constructor is named only where it tells nodes apart. An empty label is a dot.
  const label = ({ data: node }: HierarchyNode<TreeNode>): string => {
    if (isBare(node)) return hasOneEnd ? "" : node.constructor;
    const data = node.data.join(", ");
    return hasOneFork && data ? data : `${node.constructor} ${data}`.trim();
  };
  const half = (node: HierarchyNode<TreeNode>): number => widthOf(label(node)) / 2;
  const laidOut = tree<TreeNode>()
    .nodeSize([1, LEVEL])
    .separation((a, b) => half(a) + half(b) + GAP)(whole);

  const edges = laidOut.links().map(({ source, target }) =>
    svg("line", {
      x1: source.x,
      y1: source.y + HEIGHT / 2,
      x2: target.x,
      y2: target.y + (label(target) ? HEIGHT / 2 : DOT),
    }),
  );
  const nodes = laidOut.descendants();
  const shapes = nodes.map((node) =>
    label(node)
      ? box(label(node), node.x - half(node), node.y, HEIGHT / 2)
      : dot(node.data.constructor, node.x, node.y + DOT),
  );
  const left = Math.min(...nodes.map((node) => node.x - half(node)));
  const right = Math.max(...nodes.map((node) => node.x + half(node)));
  const height = Math.max(...nodes.map((node) => node.y + (label(node) ? HEIGHT : 2 * DOT)));
  return { parts: [...edges, ...shapes], left, width: right - left, height };
}
