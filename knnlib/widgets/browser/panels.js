// Table and plot panels. Plots are rendered unscaled, so the font size is the same at any width.

const MAX_PLOT_HEIGHT = 400;
// An estimate in pixels, on the high side, for one character of a tick label.
const CHARACTER_WIDTH = 6.8;

function createTableCell([text, color, opacity], columnIndex) {
  const mixture = `${getCssColor(color)} ${100 * opacity}%, transparent`;
  const style = `background:color-mix(in srgb, ${mixture})`;
  if (columnIndex === 0) return createHtml("th", { style, scope: "row" }, text);
  return createHtml("td", { style }, text);
}

function createTablePanel(data) {
  const element = createHtml("div", { class: "knn-panel" });
  const createHeaderCell = (text) =>
    text ? createHtml("th", { scope: "col" }, text) : createHtml("td");
  const createRow = (cells, createCell) => createHtml("tr", {}, ...cells.map(createCell));
  const update = (poolIndex) => {
    const { title, header, rows } = data.pool[poolIndex];
    const table = createHtml("table");
    if (header.length) table.append(createHtml("thead", {}, createRow(header, createHeaderCell)));
    table.append(createHtml("tbody", {}, ...rows.map((row) => createRow(row, createTableCell))));
    element.replaceChildren(createHtml("div", { class: "knn-title" }, title), table);
  };
  return { element, update };
}

// Each margin is the maximum over all states, so that the plot area does not move during a drag.
function computeMargins(data, panelIndex) {
  const lookUpUnique = (poolIndices) => [...new Set(poolIndices)].map((index) => data.pool[index]);
  const plots = lookUpUnique(data.states.map((state) => state[panelIndex + 1]));
  const layouts = lookUpUnique(plots.map(([layoutIndex]) => layoutIndex));
  const computeMax = (getMargin) =>
    layouts.reduce((max, layout) => Math.max(max, getMargin(layout)), 0);
  const estimateLabelWidth = (ticks) =>
    CHARACTER_WIDTH * Math.max(0, ...ticks.map(([, label]) => label.length));
  return {
    top: 8,
    // A bar chart draws each value label to the right of its bar.
    right: computeMax((layout) => (layout.height && !layout.gridlines ? 46 : 16)),
    left: computeMax(({ y }) => 12 + estimateLabelWidth(y.ticks) + (y.label ? 20 : 0)),
    bottom: computeMax(({ x }) => 8 + (x.ticks.length ? 16 : 0) + (x.label ? 20 : 0)),
  };
}

function computePlotArea(layout, margins, containerWidth, maxPosition) {
  const availableWidth = containerWidth - margins.left - margins.right;
  let width = Math.max(availableWidth, 40);
  if (!layout.height) width = Math.min(width, MAX_PLOT_HEIGHT / layout.aspect);
  const height = layout.height ?? width * layout.aspect;
  const left = margins.left + (availableWidth - width) / 2;
  const { top } = margins;
  const toPixels = ([x, y]) => [
    left + (x / maxPosition) * width,
    top + (1 - y / maxPosition) * height,
  ];
  return { left, top, bottom: top + height, width, height, toPixels };
}

// Tick positions and labels come from Axis.compute_ticks in axis.py. Overlapping x labels are
// omitted here, because only the browser knows the width in pixels.
function createAxes({ x, y, gridlines }, area, margins) {
  const { left, top, bottom, width, height, toPixels } = area;
  const group = createSvg("g");
  const addLine = (className, ...points) =>
    group.append(createSvg("path", { class: className, d: formatPathData(points) }));
  const addText = (className, attributes, text) =>
    group.append(createSvg("text", { class: className, ...attributes }, text));

  let previousLabelRight = -Infinity;
  for (const [position, label] of x.ticks.toSorted((a, b) => a[0] - b[0])) {
    const [tickX] = toPixels([position, 0]);
    const halfLabelWidth = (label.length * CHARACTER_WIDTH) / 2 + 2;
    if (gridlines) addLine("knn-grid", [tickX, top], [tickX, bottom]);
    addLine("knn-axis", [tickX, bottom], [tickX, bottom + 4]);
    if (tickX - halfLabelWidth < previousLabelRight) continue;
    previousLabelRight = tickX + halfLabelWidth;
    addText("knn-tick", { x: tickX, y: bottom + 17, "text-anchor": "middle" }, label);
  }
  for (const [position, label] of y.ticks) {
    const [, tickY] = toPixels([0, position]);
    if (gridlines) addLine("knn-grid", [left, tickY], [left + width, tickY]);
    addText("knn-tick", { x: left - 7, y: tickY + 4, "text-anchor": "end" }, label);
  }
  if (x.ticks.length) addLine("knn-axis", [left, bottom], [left + width, bottom]);
  if (y.ticks.length) addLine("knn-axis", [left, top], [left, bottom]);
  addText("knn-axis-label", { x: left + width / 2, y: bottom + margins.bottom - 6 }, x.label);
  const transform = `translate(${left - margins.left + 13} ${top + height / 2}) rotate(-90)`;
  addText("knn-axis-label", { transform }, y.label);
  return group;
}

function decodeDeltas(deltas) {
  const positions = [];
  for (let i = 0, x = 0, y = 0; i < deltas.length; i += 2) {
    x += deltas[i];
    y += deltas[i + 1];
    positions.push([x, y]);
  }
  return positions;
}

function createMark([kind, styleIndex, deltaArrays, texts], area, data) {
  const style = data.pool[styleIndex];
  const vertexArrays = deltaArrays.map((deltas) => decodeDeltas(deltas).map(area.toPixels));
  if (kind === "points") return createMarkers(vertexArrays.flat(), style, data.marker_vertices);
  if (kind === "text") {
    return createLabels(vertexArrays.flat(), texts, style, data.text_offsets[style.side]);
  }
  const shape =
    kind === "ellipse" ? createEllipse(vertexArrays[0], style) : createPaths(vertexArrays, style);
  // A nested svg element clips its children to the plot area.
  const { left: x, top: y, width, height } = area;
  const viewBox = `${x} ${y} ${width} ${height}`;
  return createSvg("svg", { x, y, width, height, viewBox }, shape);
}

function createPlotPanel(data, panelIndex, controls, alt) {
  const margins = computeMargins(data, panelIndex);
  const title = createHtml("div", { class: "knn-title" });
  const svg = createSvg("svg", { role: "img" });
  const container = createHtml("div", { class: "knn-plot" }, svg);
  const element = createHtml("div", { class: "knn-panel" }, title, container);
  const dragHandles = createDragHandles(container, controls, data.marker_vertices);
  // The mark elements of the previous update by pool index, valid for one layout and width.
  let cache = { key: "", marks: new Map() };

  const update = (poolIndex) => {
    const [layoutIndex, ...markIndices] = data.pool[poolIndex];
    const layout = data.pool[layoutIndex];
    const width = container.clientWidth;
    if (!width) return;
    const area = computePlotArea(layout, margins, width, data.max_position);
    const key = `${layoutIndex} ${width}`;
    const cachedMarks = key === cache.key ? cache.marks : new Map();
    const getMark = (index) => cachedMarks.get(index) ?? createMark(data.pool[index], area, data);
    cache = { key, marks: new Map(markIndices.map((index) => [index, getMark(index)])) };
    title.textContent = layout.title;
    const label = panelIndex === 0 ? alt : layout.title || layout.x.label || alt;
    populateElement(svg, { width, height: area.bottom + margins.bottom, "aria-label": label });
    svg.replaceChildren(createAxes(layout, area, margins), ...cache.marks.values());
    dragHandles.update(layout.handles, area);
  };
  return { element, update };
}
