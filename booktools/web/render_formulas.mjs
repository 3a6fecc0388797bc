// Reads JSON Lines of { latex, displayMode }, and writes { html } or { error } for each line.
import { createInterface } from "node:readline";
import katex from "katex";

for await (const line of createInterface({ input: process.stdin })) {
  const { latex, displayMode } = JSON.parse(line);
  try {
    const html = katex.renderToString(latex, { displayMode, strict: false });
    console.log(JSON.stringify({ html }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
}
