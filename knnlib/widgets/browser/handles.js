// Drag handles, which set a control's value from a pointer position in a plot.

// Equal to the width and height of .knn-handle in figure.css.
const HANDLE_SIZE = 44;

function createHandleElement(kind, markerVertices) {
  const center = HANDLE_SIZE / 2;
  const icon = createSvg("svg", { width: HANDLE_SIZE, height: HANDLE_SIZE });
  icon.append(createSvg("circle", { cx: center, cy: center, r: 15 }));
  if (kind === "point") {
    const style = { color: "ink", fill: 1, opacity: 1, width: 1, size: 13, marker: "*" };
    icon.append(createMarkers([[center, center]], style, markerVertices));
  }
  return createHtml("div", { class: "knn-handle", "aria-hidden": true }, icon);
}

// A touch starts a drag only on a handle. Elsewhere a tap moves the nearest handle, and a swipe
// scrolls the page.
function createDragHandles(container, controls, markerVertices) {
  let handles = [];
  let draggedIndex = null;
  const handleElements = new Map();

  const findNearestIndex = (points, { clientX, clientY }) => {
    const { left, top } = container.getBoundingClientRect();
    const distances = points.map(([x, y]) => Math.hypot(left + x - clientX, top + y - clientY));
    return distances.indexOf(Math.min(...distances));
  };
  const findNearestHandle = (event) =>
    findNearestIndex(handles.map((handle) => handle.currentPoint), event);
  const moveHandle = (index, event) =>
    handles[index].control.setStateIndex(findNearestIndex(handles[index].snapPoints, event));

  container.addEventListener("pointerdown", (event) => {
    const mayScroll = event.pointerType === "touch" && !event.target.closest(".knn-handle");
    if (!handles.length || event.button || mayScroll) return;
    draggedIndex = findNearestHandle(event);
    container.setPointerCapture(event.pointerId);
    moveHandle(draggedIndex, event);
  });
  container.addEventListener("pointermove", (event) => {
    if (draggedIndex !== null) moveHandle(draggedIndex, event);
  });
  container.addEventListener("pointerup", (event) => {
    const isTap = draggedIndex === null && event.pointerType === "touch";
    if (isTap && handles.length) moveHandle(findNearestHandle(event), event);
    draggedIndex = null;
  });
  container.addEventListener("pointercancel", () => (draggedIndex = null));

  const update = (specs, area) => {
    handles = specs.map((spec) => {
      const control = controls[spec.control_index];
      const snapPoints = spec.positions.map(area.toPixels);
      const currentPoint = snapPoints[computeStateIndex(control.models)];
      if (!handleElements.has(control)) {
        const element = createHandleElement(control.kind, markerVertices);
        handleElements.set(control, container.appendChild(element));
      }
      const [left, top] = currentPoint.map((coordinate) => coordinate - HANDLE_SIZE / 2);
      handleElements.get(control).style.translate = `${left}px ${top}px`;
      return { control, snapPoints, currentPoint };
    });
  };
  return { update };
}
