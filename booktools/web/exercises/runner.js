// The main-thread client of worker.js. The worker starts lazily, also after a stop or a crash.

export class PythonRunner {
  #worker;
  #isReady = false;
  #pendingRequests = []; // A FIFO queue: the worker responds in request order.

  constructor(set, checksUrl) {
    this.checkerOptions = { set, checksUrl };
  }

  // Resolves to the result of Checker.attempt. `onProgress` receives the downloaded fraction of
  // the runtime, and null once the runtime is ready.
  checkAnswer({ exercise, code, starter }, onProgress) {
    this.#worker ??= this.#startWorker();
    onProgress(this.#isReady ? null : 0);
    this.#worker.postMessage({ ...this.checkerOptions, exercise, code, starter });
    return new Promise((resolve) => this.#pendingRequests.push({ resolve, onProgress }));
  }

  stop(message = "Stopped. Check your code for an infinite loop.") {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isReady = false;
    for (const { resolve } of this.#pendingRequests.splice(0)) {
      resolve({ status: "stopped", message });
    }
  }

  #startWorker() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onerror = () => this.#handleFailure("the script did not load");
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data.error) return this.#handleFailure(data.error);
      if (data.result) return this.#pendingRequests.shift().resolve(data.result);
      this.#isReady ||= data.ready;
      const fraction = this.#isReady ? null : data.downloadedFraction;
      for (const { onProgress } of this.#pendingRequests) onProgress(fraction);
    };
    return worker;
  }

  #handleFailure(cause) {
    this.stop(
      this.#isReady
        ? `Python stopped (${cause}). Press Run to restart it.`
        : `Python could not load (${cause}). Check your connection and press Run again.`,
    );
  }
}
