// Motion that keeps to the clock. A slow machine shows fewer frames, and takes no longer.

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const ease = (share) => share * share * (3 - 2 * share);

/** Runs one motion at a time. */
export class Motion {
  #frame = 0;

  get running() {
    return this.#frame > 0;
  }

  /** Gives `show` the share of the time that has passed, at each frame. The last share is 1. */
  start(duration, show) {
    const began = performance.now();
    const tick = () => {
      const share = duration ? Math.min(1, (performance.now() - began) / duration) : 1;
      this.#frame = share < 1 ? requestAnimationFrame(tick) : 0;
      show(share);
    };
    this.stop();
    tick();
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
  }
}
