// The widget's entry point. It renders the state that the controls select. states.py documents
// the data format.

async function decompressJson(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function createPanel(data, poolIndex, panelIndex, controls, alt) {
  const spec = data.pool[poolIndex];
  const isPlot = Array.isArray(spec);
  const panel = isPlot ? createPlotPanel(data, panelIndex, controls, alt) : createTablePanel(data);
  panel.element.style.flexGrow = (isPlot ? data.pool[spec[0]] : spec).width;
  return panel;
}

async function render({ model, el }) {
  const data = await decompressJson(model.get("compressed_data"));
  const alt = model.get("alt");
  const controls = data.controls.map((spec) => createControl(spec, updateFigure));
  const inputModels = controls.flatMap((control) => control.models);
  const panels = data.states[0]
    .slice(1)
    .map((poolIndex, panelIndex) => createPanel(data, poolIndex, panelIndex, controls, alt));

  // A hidden copy of the longest readout reserves its height, which prevents layout shift.
  const longestReadout = data.states
    .map(([readoutIndex]) => data.pool[readoutIndex])
    .reduce((a, b) => (b.length > a.length ? b : a));
  const spacer = createHtml("div", { class: "knn-spacer", "aria-hidden": true }, longestReadout);
  const readout = createHtml("div", {
    class: "knn-readout",
    "aria-live": "polite",
    "aria-atomic": true,
  });
  const resetButton = createHtml("button", { type: "button", class: "knn-reset" }, "Reset");
  resetButton.addEventListener("click", () => {
    for (const control of controls) control.reset();
    updateFigure();
  });

  const panelElements = panels.map((panel) => panel.element);
  const panelContainer = createHtml("div", { class: "knn-panels" }, ...panelElements);
  const legendEntries = data.legend.map((entry) => createLegendEntry(entry, data.marker_vertices));
  const figure = createHtml(
    "div",
    { class: "knn-figure", role: "group", "aria-label": "Interactive figure" },
    createHtml("div", { class: "knn-controls" }, ...controls.flatMap(({ elements }) => elements)),
    createHtml("div", { class: "knn-legend" }, ...legendEntries),
    panelContainer,
    createHtml("div", { class: "knn-footer" }, spacer, readout, resetButton),
  );
  // Without this attribute, JupyterLab intercepts the arrow keys as keyboard shortcuts.
  for (const input of figure.querySelectorAll("input, select, button")) {
    input.dataset.lmSuppressShortcuts = true;
  }
  // If the first panel is a plot, its svg element has the alt text. A table has no such element.
  if (!Array.isArray(data.pool[data.states[0][1]])) figure.setAttribute("aria-label", alt);

  function updateFigure() {
    const stateIndex = computeStateIndex(inputModels);
    const [readoutIndex, ...poolIndices] = data.states[stateIndex];
    controls.forEach((control) => control.update());
    panels.forEach((panel, i) => panel.update(poolIndices[i]));
    const readoutText = data.pool[readoutIndex];
    if (readout.textContent !== readoutText) readout.textContent = readoutText;
    if (figure.clientWidth) figure.dataset.state = stateIndex;
  }

  el.append(figure);
  updateFigure();
  // An update changes the height, so it is deferred to avoid a ResizeObserver loop error.
  const observer = new ResizeObserver(() => requestAnimationFrame(updateFigure));
  observer.observe(panelContainer);
  return () => observer.disconnect();
}

export default { render };
