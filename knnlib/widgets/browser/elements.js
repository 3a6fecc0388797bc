// Factories for DOM elements and SVG marks. Strings are inserted as text nodes, never as HTML.

function populateElement(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function createHtml(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

function createSvg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return populateElement(element, attributes, children);
}

const getCssColor = (name) => `var(--knn-${name})`;

function formatPathData(points, closed) {
  const coordinates = points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  return `M${coordinates.join("L")}${closed ? "Z" : ""}`;
}

function getStyleAttributes(style) {
  return {
    style: `color:${getCssColor(style.color)}`,
    fill: "currentColor",
    "fill-opacity": style.fill,
    stroke: "currentColor",
    "stroke-width": style.width,
    "stroke-dasharray": style.dash ? "5 5" : "none",
    opacity: style.opacity,
  };
}

function createMarkers(points, style, markerVertices) {
  const computePolygon = ([x, y]) =>
    markerVertices[style.marker].map(([dx, dy]) => [x + dx * style.size, y - dy * style.size]);
  return createSvg("path", {
    d: points.map((point) => formatPathData(computePolygon(point), true)).join(""),
    ...getStyleAttributes(style),
    class: style.fill === 1 ? "knn-filled-marker" : "",
  });
}

function createArrowhead(points, style) {
  const [x, y] = points.at(-1);
  const [fromX, fromY] = points.at(-2) ?? [x, y];
  const angle = Math.atan2(y - fromY, x - fromX);
  const length = 7 + 2 * style.width;
  const baseVertices = [angle + 0.36, angle - 0.36].map((edgeAngle) => [
    x - length * Math.cos(edgeAngle),
    y - length * Math.sin(edgeAngle),
  ]);
  const d = formatPathData([[x, y], ...baseVertices], true);
  return createSvg("path", { d, ...getStyleAttributes({ ...style, fill: 1, dash: false }) });
}

function createPaths(vertexArrays, style) {
  const d = vertexArrays.map((vertices) => formatPathData(vertices, style.closed)).join("");
  const path = createSvg("path", { d, ...getStyleAttributes(style) });
  if (!style.arrow) return createSvg("g", {}, path);
  const arrowheads = vertexArrays.map((vertices) => createArrowhead(vertices, style));
  return createSvg("g", {}, path, ...arrowheads);
}

// The two points are the centre and a corner of the bounding box.
function createEllipse([[cx, cy], [x, y]], style) {
  const radii = { rx: Math.abs(x - cx), ry: Math.abs(y - cy) };
  return createSvg("ellipse", { cx, cy, ...radii, ...getStyleAttributes(style) });
}

function createLabels(points, texts, style, [dx, dy]) {
  const attributes = {
    class: "knn-label",
    style: `color:${getCssColor(style.color)}`,
    opacity: style.opacity,
    "font-size": style.size,
    "font-weight": style.bold ? 700 : 400,
    "text-anchor": ["end", "middle", "start"][dx + 1],
  };
  const labels = points.map(([x, y], i) => {
    const position = { x: x + 9 * dx, y: y - (9 + style.size / 2) * dy, dy: "0.35em" };
    return createSvg("text", position, texts[i]);
  });
  return createSvg("g", attributes, ...labels);
}

function createLegendEntry(entry, markerVertices) {
  const rectangle = [[3, 3], [19, 3], [19, 15], [3, 15]];
  const line = [[1, 9], [21, 9]];
  const symbol =
    entry.kind === "points"
      ? createMarkers([[11, 9]], { ...entry, size: entry.fill ? 10 : 13 }, markerVertices)
      : createPaths([entry.closed ? rectangle : line], { ...entry, arrow: false });
  const icon = createSvg("svg", { width: 22, height: 18, "aria-hidden": true }, symbol);
  return createHtml("span", {}, icon, entry.label);
}
