// Controls are native inputs, so the browser provides keyboard, touch and screen reader support.
//
// A `model` is an InputSpec from controls.py plus the selected `index`. An input factory takes
// (model, setIndex) and returns { element, update }. update() copies the model to the DOM.
// A player also returns stopPlayback.

const PLAYBACK_DURATION_MS = 6000;
const MAX_FRAME_INTERVAL_MS = 700;

const createControlLabel = (text) => createHtml("span", { class: "knn-control-label" }, text);

function createInputGroup(label, children) {
  const row = createHtml("div", { class: "knn-options" }, ...children);
  return createHtml("div", { role: "group", "aria-label": label }, createControlLabel(label), row);
}

function createSlider(model, setIndex) {
  const lastIndex = model.options.length - 1;
  const input = createHtml("input", { type: "range", min: 0, max: lastIndex, step: 1 });
  const maxLength = Math.max(...model.options.map((option) => option.length));
  const valueLabel = createHtml("b", { "aria-hidden": true, style: `min-width:${maxLength}ch` });
  input.addEventListener("input", () => setIndex(input.valueAsNumber));
  const update = () => {
    input.value = model.index;
    input.style.setProperty("--knn-slider-progress", `${(100 * model.index) / lastIndex}%`);
    input.setAttribute("aria-valuetext", model.options[model.index]);
    valueLabel.textContent = model.options[model.index];
  };
  const label = createControlLabel(model.label);
  const element = createHtml("label", { class: "knn-slider" }, label, valueLabel, input);
  return { element, update };
}

function createPlayer(model, setIndex) {
  const lastIndex = model.options.length - 1;
  const button = createHtml("button", { type: "button" }, "Play");
  let timer = null;
  const stopPlayback = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  const advanceFrame = () => {
    if (model.index < lastIndex) setIndex(model.index + 1);
    if (model.index === lastIndex || !button.isConnected) stopPlayback();
  };
  button.addEventListener("click", () => {
    if (timer) return stopPlayback();
    setIndex(model.index === lastIndex ? 0 : model.index + 1);
    const interval = Math.min(MAX_FRAME_INTERVAL_MS, PLAYBACK_DURATION_MS / lastIndex);
    timer = setInterval(advanceFrame, interval);
    button.textContent = "Pause";
  });
  const { element, update } = createSlider(model, (index) => {
    stopPlayback();
    setIndex(index);
  });
  const player = createHtml("div", { class: "knn-player" }, element, button);
  return { element: player, update, stopPlayback };
}

function createRadioGroup(model, setIndex) {
  const name = `knn-${Math.random()}`;
  const inputs = model.options.map(() => createHtml("input", { type: "radio", name }));
  const labels = inputs.map((input, index) => {
    input.addEventListener("change", () => setIndex(index));
    return createHtml("label", {}, input, createHtml("span", {}, model.options[index]));
  });
  const update = () => (inputs[model.index].checked = true);
  return { element: createInputGroup(model.label, labels), update };
}

function createSelect(model, setIndex) {
  const options = model.options.map((option) => createHtml("option", {}, option));
  const select = createHtml("select", {}, ...options);
  select.addEventListener("change", () => setIndex(select.selectedIndex));
  const element = createHtml("label", {}, createControlLabel(model.label), select);
  return { element, update: () => (select.selectedIndex = model.index) };
}

function createCheckbox(model, setIndex, { isBit = false } = {}) {
  const input = createHtml("input", { type: "checkbox", "aria-label": model.label });
  const text = createHtml("span");
  input.addEventListener("change", () => setIndex(Number(input.checked)));
  const update = () => {
    input.checked = model.index === 1;
    text.textContent = isBit ? model.index : model.label;
  };
  const element = createHtml("label", { class: isBit ? "knn-bit" : "knn-toggle" }, input, text);
  return { element, update };
}

const INPUT_FACTORIES = {
  slider: createSlider,
  player: createPlayer,
  radio: createRadioGroup,
  select: createSelect,
  point: createSlider,
  toggle: createCheckbox,
  bits: (model, setIndex) => createCheckbox(model, setIndex, { isBit: true }),
};

// Flattens the selected indices in row-major order: the last input varies fastest.
function computeStateIndex(models) {
  return models.reduce((index, model) => index * model.options.length + model.index, 0);
}

function createControl({ kind, label, inputs: specs }, onChange) {
  const models = specs.map((spec) => ({ ...spec, index: spec.initial_index }));
  const inputs = models.map((model) =>
    INPUT_FACTORIES[kind](model, (index) => {
      model.index = index;
      onChange();
    }),
  );
  const setStateIndex = (stateIndex) => {
    if (stateIndex === computeStateIndex(models)) return;
    for (const model of models.toReversed()) {
      model.index = stateIndex % model.options.length;
      stateIndex = Math.floor(stateIndex / model.options.length);
    }
    onChange();
  };
  const update = () => inputs.forEach((input) => input.update());
  const reset = () => {
    for (const input of inputs) input.stopPlayback?.();
    for (const model of models) model.index = model.initial_index;
  };
  const inputElements = inputs.map((input) => input.element);
  const elements = kind === "bits" ? [createInputGroup(label, inputElements)] : inputElements;
  return { kind, models, setStateIndex, update, reset, elements };
}
