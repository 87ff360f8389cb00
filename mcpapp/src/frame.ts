/** The first way to draw: the server's own page, in a frame. */

import type { Attempt } from './attempt';
import type { Stage } from './stage';

/** A page's greeting and its frame's load event come by different routes, in either order. */
const GREETING_GRACE_MS = 1000;
const PATIENCE_MS = 4000;

function whenRefused({ signal }: Attempt, callback: () => void): void {
  const heed = ({ effectiveDirective, disposition }: SecurityPolicyViolationEvent) =>
    effectiveDirective === 'frame-src' && disposition === 'enforce' && callback();
  document.addEventListener('securitypolicyviolation', heed, { signal });
}

/**
 * Whether the page arrived. A host that forbids it says so at once, but a server that the browser
 * cannot reach may only stay silent. With no other way to try, there is no reason to stop waiting.
 */
export async function drawInFrame(url: string, stage: Stage, attempt: Attempt, hurry: boolean): Promise<boolean> {
  const frame = Object.assign(document.createElement('iframe'), { src: url, allow: 'fullscreen; clipboard-write' });
  const arrived = await new Promise<boolean>(resolve => {
    const giveUpIn = (ms: number) => setTimeout(resolve, ms, false);
    whenRefused(attempt, () => resolve(false));
    frame.addEventListener('load', () => giveUpIn(GREETING_GRACE_MS));
    if (hurry) {
      giveUpIn(PATIENCE_MS);
    }
    attempt.onEnd(() => resolve(false));
    stage.mount(frame, attempt, () => resolve(true));
  });
  if (arrived) {
    whenRefused(attempt, () => attempt.end('lost')); // A link has led out of the page, to where the host will not go.
  } else {
    frame.remove();
  }
  return arrived;
}
