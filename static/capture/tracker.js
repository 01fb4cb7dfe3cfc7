// Records the pointer, scrolling and layout of a task page, never keys. See docs/capture.md.
import { enqueue, safe } from "./queue.js";

// Numbered as in studyapp/capture/codec.py.
const [MOVE, CLICK, SCROLL, TOUCH, OFFSET, SCREEN, START, END, HIDDEN, VISIBLE, LEAVE, FOCUS, BLUR] = Array(13).keys();
const tenths = (value) => Math.round(value * 10);

export const geometry = () => ({
  viewport: [innerWidth, innerHeight],
  window: [screenX, screenY, outerWidth, outerHeight],
  pixel_ratio: devicePixelRatio,
  pinch: visualViewport.scale,
});

function box(area) {
  const { x, y, width, height } = area.getBoundingClientRect();
  const name = [...area.dataset.aoi].slice(0, 100).join("");
  return [name, ...[x + scrollX, y + scrollY, width, height].map((px) => tenths(px) / 10)];
}

/**
 * Record until the page is left or `stop` is called. `onStale` runs when another tab takes the trial over.
 * A token serves once, so a page that comes back from the browser's cache must reload.
 */
export function startTracker({ token, trial }, onStale) {
  const root = document.documentElement, zero = performance.now(), anchor_ms = Date.now();
  const running = new AbortController(), tabs = new BroadcastChannel(`readtrace-trial:${trial}`);
  const on = (target, type, handle) => target.addEventListener(type, handle, { capture: true, signal: running.signal });
  let sequence = 0, samples = [], layouts = [], previous, located, now = 0, hiddenTime = 0, hidden, awake = zero;
  let offset = [scrollX, scrollY], pointer = "", lastFrame, lastLayout;

  // Time is in tenths of a millisecond, and never runs backwards.
  function add(event, stamp = performance.now(), position) {
    wake(stamp);
    const time = Math.max(now, tenths(stamp - zero));
    if (hidden) hiddenTime += time - now;
    now = time;
    if (!samples.length) samples.push(OFFSET, ...previous = [now, ...offset.map(tenths)]);
    const next = [now, ...position?.map(tenths) ?? previous.slice(1)];
    samples.push(event, ...next.map((value, i) => value - previous[i]));
    previous = next;
  }

  // A page whose timer has stood still was not being read: the computer slept.
  function wake(stamp = performance.now()) {
    const since = awake;
    awake = Math.max(awake, stamp);
    if (hidden || stamp - since < 10000) return;
    show(false, since);
    show(true, stamp);
  }

  function show(visible, stamp) {
    add(visible ? VISIBLE : HIDDEN, stamp);
    hidden = !visible;
  }

  function flush(closing) {
    if (!samples.length) return;
    enqueue({ token, sequence: sequence++, anchor_ms, hidden_ms: hiddenTime / 10, samples, layouts }, closing);
    samples = [], layouts = [], located = false;
  }

  function scrolled(stamp) {
    if (scrollX != offset[0] || scrollY != offset[1]) add(SCROLL, stamp, [scrollX, scrollY]);
    offset = [scrollX, scrollY];
  }

  function point(event, { timeStamp, clientX, clientY, screenX, screenY }) {
    scrolled(timeStamp);
    add(event, timeStamp, [clientX + offset[0], clientY + offset[1]]);
    if (!located) add(SCREEN, timeStamp, [screenX, screenY]);
    located = true;
    if (samples.length > 4000) flush();
  }

  function follow(event) {
    if (!event.isPrimary) return;
    const moves = event.getCoalescedEvents?.() ?? [], changed = pointer != (pointer = event.pointerType);
    for (const move of moves.length ? moves : [event]) point(pointer == "touch" ? TOUCH : MOVE, move);
    if (changed) measure(event);
  }

  function measure({ timeStamp } = {}) {
    if (hidden) return;
    const frame = geometry();
    const layout = {
      ...frame,
      content: [root.clientWidth, root.clientHeight],
      page: [root.scrollWidth, root.scrollHeight],
      screen: [screen.width, screen.height],
      pointer,
      areas: [...document.querySelectorAll("[data-aoi]")].slice(0, 500).map(box),
    };
    if (lastLayout == (lastLayout = JSON.stringify(layout))) return;
    // When the viewport moves under the pointer, its place is unknown until it moves again.
    const moved = (lastFrame ??= JSON.stringify(frame)) != (lastFrame = JSON.stringify(frame));
    add(moved ? LEAVE : OFFSET, timeStamp, offset);
    located = false;
    if (layouts.at(-1)?.t_ms > now / 10 - 100) layout.t_ms = layouts.pop().t_ms;
    if (layouts.push({ t_ms: now / 10, ...layout }) > 4) flush();
  }

  function shown() {
    show(!document.hidden);
    hidden ? flush(true) : measure();
  }

  /** End the recording. Resolves once the page can be left without loss. */
  function stop() {
    if (!running.signal.aborted) {
      running.abort();
      clearInterval(timer);
      sizes.disconnect();
      tabs.close();
      add(END);
      flush(true);
    }
    return safe();
  }

  const timer = setInterval(() => (wake(), measure(), flush()), 1000);
  const sizes = new ResizeObserver(() => measure());
  sizes.observe(document.body);
  on(window, "pointermove", follow);
  on(window, "pointerdown", (event) => pointer || follow(event)); // A pointer at rest has not shown itself yet.
  on(window, "click", (event) => event.detail && point(CLICK, event)); // A click by keyboard has no detail.
  on(window, "scroll", (event) => scrolled(event.timeStamp));
  on(window, "mouseout", (event) => event.relatedTarget || add(LEAVE, event.timeStamp));
  on(window, "focus", (event) => event.target == window && add(FOCUS));
  on(window, "blur", (event) => event.target == window && add(BLUR));
  on(window, "resize", measure);
  on(window, "pagehide", stop);
  on(document, "visibilitychange", shown);
  on(tabs, "message", () => (stop(), onStale?.()));

  tabs.postMessage(0);
  add(START, zero);
  measure({ timeStamp: zero });
  if (document.hidden) shown();
  flush();
  return { stop };
}
