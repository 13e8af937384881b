// Watches a page from the inside: when it became usable, and what each input cost.
// @ts-check

/**
 * Times are milliseconds from the input.
 * @typedef {object} Input
 * @property {number} at
 * @property {number} analysis In the core's `analyze`.
 * @property {number} laidOut Until the script, the verdict and the picture are in the page and laid out.
 * @property {number} painted Until the next frame is painted, which includes the wait for the display.
 * @property {number} start Until the start time is shown.
 * @property {number} forecast Until the forecast and "start sooner" are shown.
 * @property {number} blocked The longest that the page was deaf to typing, between the frame and the forecast.
 */
/** @typedef {{ usable: number, chosen: number, last?: Input }} Probe */
/** @typedef {import("playwright-core").Page} Page */

/** Runs in the page, before its scripts. */
export function installProbe() {
  /** @type {Probe} */
  const probe = { usable: 0, chosen: 0 };
  Object.assign(window, { probe });
  /** @param {() => void} then */
  const afterPaint = (then) =>
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.addEventListener("message", then);
      port1.start();
      port2.postMessage(null);
    });
  const since = () => performance.now() - (probe.last?.at ?? 0);

  const measure = performance.measure.bind(performance);
  performance.measure = (name, start) => {
    const entry = measure(name, start);
    if (probe.last && name === "analysis") probe.last.analysis += entry.duration;
    return entry;
  };

  /** @param {Event} event */
  const begin = (event) => {
    probe.last = { at: event.timeStamp, analysis: 0, laidOut: 0, painted: 0, start: 0, forecast: 0, blocked: 0 };
  };
  // The app's handlers and the updates that they cause have all run by the time that an event reaches the window.
  const end = () => {
    const input = probe.last;
    if (!input) return;
    document.body.getBoundingClientRect();
    input.laidOut = since();
    afterPaint(() => {
      input.painted = since();
      const beat = (/** @type {number} */ before) => {
        if (input !== probe.last) return;
        input.blocked = Math.max(input.blocked, since() - before);
        if (document.querySelector("#forecast:not(.stale)")?.textContent?.startsWith("Starts")) input.start ||= since();
        if (!input.forecast) setTimeout(beat, 0, since());
      };
      beat(since());
    });
  };
  for (const name of ["beforeinput", "click"]) addEventListener(name, begin, true);
  for (const name of ["input", "click"]) addEventListener(name, end);
  addEventListener("change", (event) => (probe.chosen = event.timeStamp), true);

  new MutationObserver((changes) => {
    if (changes.some(({ attributeName }) => attributeName === "data-ready")) {
      afterPaint(() => (probe.usable = performance.now()));
    }
    const isDone = changes.some(({ target }) => target instanceof Element && target.matches("#forecast[aria-busy=false]"));
    if (probe.last && isDone) probe.last.forecast ||= since();
  }).observe(document, { subtree: true, attributeFilter: ["data-ready", "aria-busy"] });
}

/**
 * Waits until the last input has got as far as `stage`.
 * @param {Page} page
 * @param {keyof Input} stage
 * @returns {Promise<Input>}
 */
export async function lastInput(page, stage) {
  const input = await page.waitForFunction(
    (name) => {
      const { last } = Reflect.get(window, "probe");
      return last?.painted && last[name] && last;
    },
    stage,
    { timeout: 600_000, polling: 10 },
  );
  return input.jsonValue();
}

/**
 * Types a key that changes the script, and waits for `stage`.
 * @param {Page} page
 * @param {string} key
 * @param {keyof Input} stage
 */
export async function press(page, key, stage) {
  await page.keyboard.press(key);
  return lastInput(page, stage);
}

/**
 * Puts a script in the editor, with the caret at the end of the first match of `before`.
 * @param {Page} page
 * @param {string} script
 * @param {RegExp} before
 */
export async function editAt(page, script, before) {
  const match = before.exec(script);
  if (!match) throw new Error(`The script has no ${before}`);
  await page.locator("#script").fill(script);
  await page.locator("#script").evaluate((/** @type {HTMLTextAreaElement} */ editor, at) => {
    editor.setSelectionRange(at, at);
  }, match.index + match[0].length);
}
