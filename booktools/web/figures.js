// Replaces each static image with its widget. If loading fails, the image remains visible.
import * as base from "@jupyter-widgets/base";
import { HTMLManager } from "@jupyter-widgets/html-manager/lib/htmlmanager.js";
import anywidget from "anywidget";

const modules = { anywidget: anywidget(base) };
const manager = new HTMLManager({ loader: async (name) => modules[name] });

const { stateUrl } = document.querySelector("script[data-state-url]").dataset;
const response = await fetch(stateUrl);
await manager.set_state(await response.json());

for (const figure of document.querySelectorAll(".interactive")) {
  const container = document.createElement("div");
  container.className = "widget-view";
  figure.append(container);
  const view = await manager.create_view(await manager.get_model(figure.dataset.modelId));
  await manager.display_view(view, container);
  figure.classList.add("ready");
}
