// Sizes a frame to its App. A page with `min-height: 100vh` is always a little taller than its frame, so
// it would grow for ever. It gives itself away by overflowing by the same amount each time.

const tallest = 2000;
/** For a page that takes whatever height it is given. */
const roomy = 480;

/** Gives a listener for the heights that the App reports. */
export function heightFollower(frame: HTMLElement, onEndless: () => void): (height: number) => void {
  let lastOverflow = 0;
  let repeats = 0;
  let spare = 0;
  return (height) => {
    const overflow = Math.ceil(height) - frame.clientHeight;
    if (overflow === 0 || overflow === -spare) {
      return;
    }
    repeats = overflow > 0 && overflow === lastOverflow ? repeats + 1 : 0;
    lastOverflow = overflow;
    if (repeats < 2) {
      // With a spare pixel every other time, content that grows in equal steps never overflows twice alike.
      spare = 1 - spare;
      frame.style.height = `${Math.min(Math.ceil(height) + spare, tallest)}px`;
    } else if (repeats === 2 && frame.clientHeight < tallest) {
      frame.style.height = `${Math.max(frame.clientHeight, roomy)}px`;
      onEndless();
    }
  };
}
